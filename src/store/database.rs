//! The open database, and the transactions in which every query runs.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use r2d2::Pool;
use r2d2_sqlite::SqliteConnectionManager;
use rusqlite::{Connection, Transaction, TransactionBehavior};

use super::{Error, Result, history_cache::HistoryCache};

/// An open database. Threads can share it, and other processes can use the file at the same time.
pub struct Store {
    pub(super) path: PathBuf,
    pub(super) readers: Pool<SqliteConnectionManager>,
    /// There is only one writer, so that this process's writes queue here and not in SQLite's busy
    /// loop. It is declared after `readers` so that it is closed last, because only a writer
    /// removes the `-wal` file.
    pub(super) writer: Mutex<Connection>,
    pub(super) history_cache: HistoryCache,
    /// This folder is removed with the store. It comes last, so that its file is closed by then.
    pub(super) migrated_copy: Option<tempfile::TempDir>,
}

impl Store {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs queries that all see the same state of the database.
    pub(super) fn read<T>(&self, queries: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut connection = self.readers.get().map_err(|_| Error::Busy)?;
        let snapshot = connection.transaction()?;
        queries(&snapshot)
    }

    /// Makes changes in one transaction. On return, either all of them are on disk or none is.
    pub(super) fn write<T, E: From<Error>>(
        &self,
        changes: impl FnOnce(&Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut connection = self.writer.lock();
        let transaction = connection
            .transaction_with_behavior(TransactionBehavior::Immediate)
            .map_err(Error::from)?;
        let value = changes(&transaction)?;
        transaction.commit().map_err(Error::from)?;
        Ok(value)
    }
}
