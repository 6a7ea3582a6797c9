//! Opens the database file, for writing or, where that is not possible, for reading only.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use backon::{BlockingRetryable, ConstantBuilder};
use itertools::Itertools;
use parking_lot::Mutex;
use r2d2_sqlite::SqliteConnectionManager;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, backup::Progress};

use super::{Error, Result, Store, history_cache::HistoryCache, schema};

const MAX_READERS: u32 = 16;
const CACHED_STATEMENTS: usize = 64;
const WRITER_CACHE_KIB: i64 = 16_000;
/// After a large transaction, the `-wal` file is cut back to this size.
const KEPT_WAL_BYTES: i64 = 64 * 1024 * 1024;
/// A connection waits this long for a lock, which is enough for another process's large import.
const BUSY_TIMEOUT: Duration = Duration::from_secs(120);
const READER_FLAGS: OpenFlags = OpenFlags::SQLITE_OPEN_READ_ONLY
    .union(OpenFlags::SQLITE_OPEN_NO_MUTEX)
    .union(OpenFlags::SQLITE_OPEN_URI);

impl Store {
    /// Opens the database for a command that writes. A missing file or folder is created.
    pub fn open(path: &Path) -> Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(|error| cannot_open(path, error.into()))?;
        }
        Self::open_writable(path).map_err(|error| cannot_open(path, error))
    }

    /// Opens the database for a command to which a new, empty file would hide a typo in the path.
    /// A read-only file opens too, and each write to it then fails.
    pub fn open_existing(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Err(cannot_open(path, Error::Missing));
        }
        let opened = match Self::open_writable(path) {
            Err(Error::ReadOnly) => Self::open_read_only(path),
            other => other,
        };
        opened.map_err(|error| cannot_open(path, error))
    }

    pub fn is_read_only(&self) -> Result<bool> {
        Ok(self.writer.lock().is_readonly(MAIN_DB)?)
    }

    fn open_writable(path: &Path) -> Result<Self> {
        // SQLite never reads an absolute path as a URI or as `:memory:`.
        let path = std::path::absolute(path)?;
        let mut writer = Connection::open(&path)?;
        if writer.is_readonly(MAIN_DB)? {
            return Err(Error::ReadOnly);
        }
        writer.busy_timeout(BUSY_TIMEOUT)?;

        match migrate_with_retries(&mut writer) {
            Ok(()) => {}
            Err(error) if cannot_create_wal_files(&error) => return Err(Error::ReadOnly),
            Err(error) => return Err(error),
        }

        writer.pragma_update(None, "synchronous", "FULL")?;
        writer.pragma_update(None, "foreign_keys", "ON")?;
        // SQLite reads a negative size as KiB, and a positive one as pages.
        writer.pragma_update(None, "cache_size", -WRITER_CACHE_KIB)?;
        writer.pragma_update(None, "journal_size_limit", KEPT_WAL_BYTES)?;
        writer.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        Ok(Self::with_readers(&path, path.clone(), writer))
    }

    fn open_read_only(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let path_or_uri = if is_complete_and_unused(&path)? {
            immutable_uri(&path)
        } else {
            path.clone()
        };
        let connection = Connection::open_with_flags(&path_or_uri, READER_FLAGS)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;

        match schema::count_missing_migrations(&connection) {
            Ok(0) => Ok(Self::with_readers(&path_or_uri, path, connection)),
            Ok(_) => Self::open_migrated_copy(&connection, path),
            Err(error) if cannot_create_wal_files(&error) => Err(Error::UnreadableWal),
            Err(error) => Err(error),
        }
    }

    /// A read-only file of an earlier release cannot be migrated, so a temporary copy is read.
    fn open_migrated_copy(original: &Connection, path: PathBuf) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let copy = folder.path().join("migrated.db");
        original.backup(MAIN_DB, &copy, None::<fn(Progress)>)?;
        schema::migrate(&mut Connection::open(&copy)?)?;

        let connection = Connection::open_with_flags(&copy, READER_FLAGS)?;
        let mut store = Self::with_readers(&copy, path, connection);
        store.migrated_copy = Some(folder);
        Ok(store)
    }

    /// Adds a pool of readers, each of which opens `path_or_uri` when it is first needed.
    fn with_readers(path_or_uri: &Path, path: PathBuf, writer: Connection) -> Self {
        let manager = SqliteConnectionManager::file(path_or_uri)
            .with_flags(READER_FLAGS)
            .with_init(|reader| {
                reader.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
                reader.busy_timeout(BUSY_TIMEOUT)
            });
        let readers = r2d2::Builder::new()
            .max_size(MAX_READERS)
            .min_idle(Some(0))
            .test_on_check_out(false)
            .build_unchecked(manager);

        Self {
            path,
            readers,
            writer: Mutex::new(writer),
            history_cache: HistoryCache::default(),
            migrated_copy: None,
        }
    }
}

fn cannot_open(path: &Path, cause: Error) -> Error {
    Error::Open {
        path: path.to_owned(),
        source: Box::new(cause),
    }
}

/// If two processes both find the file new, one loses the race to migrate it and must look again.
fn migrate_with_retries(writer: &mut Connection) -> Result<()> {
    let backoff = ConstantBuilder::new()
        .with_delay(Duration::from_millis(50))
        .with_max_times(20);
    let may_have_lost_race = |error: &Error| matches!(error, Error::Busy | Error::Sqlite(_));

    let migrate = || schema::migrate(writer);
    migrate.retry(backoff).when(may_have_lost_race).call()
}

/// Returns whether SQLite, which has the database open, could not create its `-wal` or `-shm` file.
fn cannot_create_wal_files(error: &Error) -> bool {
    match error {
        Error::ReadOnly => true,
        Error::Sqlite(error) => error.sqlite_error_code() == Some(ErrorCode::CannotOpen),
        _ => false,
    }
}

/// Returns whether the file is the whole database, and no process has it open.
fn is_complete_and_unused(path: &Path) -> Result<bool> {
    // SQLite puts its other files next to the target of a symbolic link.
    let target = fs::canonicalize(path)?;
    let size_of_file = |suffix: &str| {
        let mut name = target.clone().into_os_string();
        name.push(suffix);
        Some(fs::metadata(name).ok()?.len())
    };

    Ok(match size_of_file("-wal") {
        None => true,
        Some(0) => size_of_file("-shm").is_none(),
        Some(_) => false,
    })
}

/// Returns a URI under which SQLite reads the file without locks, and creates no files next to it.
fn immutable_uri(path: &Path) -> PathBuf {
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped = bytes.iter().map(|byte| format!("%{byte:02X}")).join("");
    format!("file:{escaped}?immutable=1").into()
}
