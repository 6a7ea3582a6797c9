//! The store's errors, with messages that say what to do.

use std::{io, path::PathBuf};

use rusqlite::{
    ErrorCode,
    ffi::{SQLITE_IOERR_SHMSIZE, SQLITE_IOERR_WRITE},
};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// This wraps every error in opening, so the messages of its causes can call the file "it".
    #[error("cannot open the database {}", path.display())]
    Open { path: PathBuf, source: Box<Self> },
    #[error("there is no such file; `clmatrix run` or `clmatrix import` creates it")]
    Missing,
    #[error("the file is not a database")]
    NotADatabase,
    #[error("it is another program's SQLite database")]
    OtherApplication,
    #[error(
        "it is from a newer release (schema {found}; this one knows {known}), so upgrade clmatrix"
    )]
    NewerSchema { found: usize, known: usize },
    #[error("the database is damaged or cut off; restore a backup")]
    Damaged,
    #[error("another process has kept the database busy for too long; try again")]
    Busy,
    #[error("the database's disk is full, or refuses the write")]
    Full,
    #[error("the database, its folder or its disk is read-only; to change it, work on a copy")]
    ReadOnly,
    #[error(
        "part of it is in its `-wal` file, which cannot be read in a read-only folder; \
         copy both files to another folder"
    )]
    UnreadableWal,
    /// A document or a request is wrong in itself.
    #[error("{0}")]
    Invalid(String),
    /// A document or a request contradicts what is stored.
    #[error("{0}")]
    Conflict(String),
    #[error(transparent)]
    Sqlite(rusqlite::Error),
    #[error(transparent)]
    Migration(Box<rusqlite_migration::Error>),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("a stored value is unreadable")]
    Json(#[from] serde_json::Error),
}

/// Gives the failures that a user can mend their own variants, in place of SQLite's wording.
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let Some(cause) = error.sqlite_error() else {
            return Self::Sqlite(error);
        };
        match (cause.code, cause.extended_code) {
            (ErrorCode::NotADatabase, _) => Self::NotADatabase,
            (ErrorCode::DatabaseCorrupt, _) => Self::Damaged,
            (ErrorCode::DatabaseBusy, _) => Self::Busy,
            (ErrorCode::ReadOnly, _) => Self::ReadOnly,
            (ErrorCode::DiskFull, _) | (_, SQLITE_IOERR_WRITE | SQLITE_IOERR_SHMSIZE) => Self::Full,
            _ => Self::Sqlite(error),
        }
    }
}

impl From<rusqlite_migration::Error> for Error {
    fn from(error: rusqlite_migration::Error) -> Self {
        match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Self::Migration(other.into()),
        }
    }
}
