//! The SQLite file. All SQL is here and in `migrations/`; `docs/schema.md` explains the tables.

mod cells;
mod close;
mod curate;
mod error;
mod evidence;
pub mod fleet;
mod generation;
mod history;
mod ingest;
mod open;
mod results;
mod runs;
pub mod tokens;
mod upkeep;
mod values;

use std::path::{Path, PathBuf};

pub use error::{Error, Result};
pub use ingest::IngestSummary;
use parking_lot::Mutex;
use r2d2::Pool;
use r2d2_sqlite::SqliteConnectionManager;
pub use results::ResultRow;
pub use runs::{RunFilter, RunSummary};
use rusqlite::{Connection, Transaction, TransactionBehavior};

pub struct Store {
    path: PathBuf,
    readers: Pool<SqliteConnectionManager>,
    /// There is one, so that this process's writes queue here and not in SQLite's busy loop. It
    /// comes after `readers` to be closed last, since only a writer removes the `-wal` file.
    writer: Mutex<Connection>,
    loaded: history::HistoryCache,
}

impl Store {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Sees one state of the file throughout.
    fn read<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut connection = self.readers.get().map_err(|_| Error::Busy)?;
        let snapshot = connection.transaction().map_err(Error::from)?;
        work(&snapshot)
    }

    /// All of `work` is on disk on return, or none of it.
    fn write<T, E: From<Error>>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut connection = self.writer.lock();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate);
        let transaction = transaction.map_err(Error::from)?;
        let done = work(&transaction)?;
        transaction.commit().map_err(Error::from)?;
        Ok(done)
    }
}

#[cfg(test)]
mod tests;
