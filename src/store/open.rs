//! Opens a file, refuses one that is not ours, and brings it to the current schema.

use std::{fs, path::Path, time::Duration};

use backon::{BlockingRetryable, ConstantBuilder};
use include_dir::{Dir, include_dir};
use parking_lot::Mutex;
use r2d2_sqlite::SqliteConnectionManager;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::Migrations;

use super::{Error, Result, Store};

static MIGRATIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/migrations");
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"CLMX");
const READERS: u32 = 16;
/// Long enough for another process to import a large file.
const PATIENCE: Duration = Duration::from_secs(120);

impl Store {
    /// Creates the file and its folder where they are missing.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder.map_err(Error::from).and_then(|()| Self::connect(path)).map_err(|it| at(path, it))
    }

    /// For commands that only read, where a new, empty file would hide a slip in the path.
    pub fn open_existing(path: &Path) -> Result<Self> {
        if path.exists() { Self::open(path) } else { Err(at(path, Error::Missing)) }
    }

    fn connect(path: &Path) -> Result<Self> {
        // An absolute path is never read as a URI or as `:memory:`.
        let path = std::path::absolute(path)?;
        let mut writer = Connection::open(&path)?;
        writer.busy_timeout(PATIENCE)?;
        // Of two processes that find the file new, one loses the race and must look again.
        let again = ConstantBuilder::new().with_delay(Duration::from_millis(50)).with_max_times(20);
        let may_be_the_race = |error: &Error| matches!(error, Error::Busy | Error::Sqlite(_));
        (|| migrate(&mut writer)).retry(again).when(may_be_the_race).call()?;
        writer.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -16000;
             PRAGMA journal_size_limit = 67108864",
        )?;
        writer.set_prepared_statement_cache_capacity(64);

        let manager = SqliteConnectionManager::file(&path)
            .with_flags(OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX)
            .with_init(|reader| {
                reader.set_prepared_statement_cache_capacity(64);
                reader.busy_timeout(PATIENCE)
            });
        let readers =
            r2d2::Builder::new().max_size(READERS).min_idle(Some(0)).test_on_check_out(false);
        let readers = readers.build_unchecked(manager);
        Ok(Self { path, writer: Mutex::new(writer), readers, loaded: Default::default() })
    }
}

fn at(path: &Path, source: Error) -> Error {
    Error::Open { path: path.to_owned(), source: source.into() }
}

/// Writes nothing to a file that it refuses.
fn migrate(connection: &mut Connection) -> Result<()> {
    let (application, found, tables): (i32, u32, u32) = connection.query_one(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    let (found, known) = (found as usize, MIGRATIONS.dirs().count());
    if application != APPLICATION_ID && (application != 0 || tables > 0) {
        return Err(Error::Foreign);
    }
    if found > known {
        return Err(Error::Newer { found, known });
    }
    connection.pragma_update(None, "journal_mode", "WAL")?;
    if found < known {
        Migrations::from_directory(&MIGRATIONS)?.to_latest(connection)?;
    }
    Ok(())
}
