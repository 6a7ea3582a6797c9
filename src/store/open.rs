//! Opens a file, refuses one that is not ours, and brings it to the current schema.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use backon::{BlockingRetryable, ConstantBuilder};
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use parking_lot::Mutex;
use r2d2_sqlite::SqliteConnectionManager;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};
use rusqlite_migration::Migrations;

use super::{Error, Result, Store};

static MIGRATIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/migrations");
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"CLMX");
const READERS: u32 = 16;
/// Long enough for another process to import a large file.
const PATIENCE: Duration = Duration::from_secs(120);
const FOR_READING: OpenFlags = OpenFlags::SQLITE_OPEN_READ_ONLY
    .union(OpenFlags::SQLITE_OPEN_NO_MUTEX)
    .union(OpenFlags::SQLITE_OPEN_URI);

impl Store {
    /// For commands that write. Creates the file and its folder where they are missing.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder
            .map_err(Error::from)
            .and_then(|()| Self::writable(path))
            .map_err(|it| at(path, it))
    }

    /// For commands where a new, empty file would hide a slip in the path. A read-only file
    /// opens too, and each write to it then fails.
    pub fn open_existing(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Err(at(path, Error::Missing));
        }
        let opened = match Self::writable(path) {
            Err(Error::ReadOnly) => Self::read_only(path),
            other => other,
        };
        opened.map_err(|error| at(path, error))
    }

    pub fn is_read_only(&self) -> Result<bool> {
        Ok(self.writer.lock().is_readonly(MAIN_DB)?)
    }

    fn writable(path: &Path) -> Result<Self> {
        // An absolute path is never read as a URI or as `:memory:`.
        let path = std::path::absolute(path)?;
        let mut writer = Connection::open(&path)?;
        if writer.is_readonly(MAIN_DB)? {
            return Err(Error::ReadOnly);
        }
        writer.busy_timeout(PATIENCE)?;
        // Of two processes that find the file new, one loses the race and must look again.
        let again = ConstantBuilder::new()
            .with_delay(Duration::from_millis(50))
            .with_max_times(20);
        let may_be_the_race = |error: &Error| matches!(error, Error::Busy | Error::Sqlite(_));
        let migrated = (|| migrate(&mut writer))
            .retry(again)
            .when(may_be_the_race)
            .call();
        migrated.map_err(|error| {
            if lacks_side_files(&error) {
                Error::ReadOnly
            } else {
                error
            }
        })?;
        writer.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -16000;
             PRAGMA journal_size_limit = 67108864",
        )?;
        writer.set_prepared_statement_cache_capacity(64);
        Ok(Self::with_readers(&path, path.clone(), writer))
    }

    fn read_only(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let name = if stands_alone(&path)? {
            immutable_uri(&path)
        } else {
            path.clone()
        };
        let connection = Connection::open_with_flags(&name, FOR_READING)?;
        connection.busy_timeout(PATIENCE)?;
        match missing_migrations(&connection) {
            Ok(0) => Ok(Self::with_readers(&name, path, connection)),
            Ok(_) => Err(Error::ReadOnly),
            Err(error) if lacks_side_files(&error) => Err(Error::UnreadableWal),
            Err(error) => Err(error),
        }
    }

    /// `name` is the path, or a URI that stands for it.
    fn with_readers(name: &Path, path: PathBuf, writer: Connection) -> Self {
        let manager = SqliteConnectionManager::file(name).with_flags(FOR_READING);
        let manager = manager.with_init(|reader| {
            reader.set_prepared_statement_cache_capacity(64);
            reader.busy_timeout(PATIENCE)
        });
        let readers = r2d2::Builder::new()
            .max_size(READERS)
            .min_idle(Some(0))
            .test_on_check_out(false);
        let readers = readers.build_unchecked(manager);
        Self {
            path,
            readers,
            writer: Mutex::new(writer),
            loaded: Default::default(),
        }
    }
}

fn at(path: &Path, source: Error) -> Error {
    Error::Open {
        path: path.to_owned(),
        source: source.into(),
    }
}

/// Whether SQLite, which has the database open, could not create its `-wal` or `-shm` file.
fn lacks_side_files(error: &Error) -> bool {
    match error {
        Error::Sqlite(error) => error.sqlite_error_code() == Some(ErrorCode::CannotOpen),
        other => matches!(other, Error::ReadOnly),
    }
}

/// Whether the file is the whole database, and no process has it open.
fn stands_alone(path: &Path) -> Result<bool> {
    let target = fs::canonicalize(path)?;
    let size_beside = |suffix: &str| {
        let mut name = target.clone().into_os_string();
        name.push(suffix);
        fs::metadata(name).ok().map(|file| file.len())
    };
    Ok(match size_beside("-wal") {
        None => true,
        Some(0) => size_beside("-shm").is_none(),
        Some(_) => false,
    })
}

/// Has SQLite read the file without locks, and without creating files beside it.
fn immutable_uri(path: &Path) -> PathBuf {
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped = bytes.iter().map(|byte| format!("%{byte:02X}")).join("");
    format!("file:{escaped}?immutable=1").into()
}

/// Refuses a file that is another program's or a newer release's.
fn missing_migrations(connection: &Connection) -> Result<usize> {
    let (application, found, tables): (i32, u32, u32) = connection.query_one(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    if application != APPLICATION_ID && (application != 0 || tables > 0) {
        return Err(Error::Foreign);
    }
    let found = found as usize;
    let known = MIGRATIONS.dirs().count();
    known
        .checked_sub(found)
        .ok_or(Error::Newer { found, known })
}

/// Writes nothing to a file that it refuses.
fn migrate(connection: &mut Connection) -> Result<()> {
    let missing = missing_migrations(connection)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    if missing > 0 {
        Migrations::from_directory(&MIGRATIONS)?.to_latest(connection)?;
    }
    Ok(())
}
