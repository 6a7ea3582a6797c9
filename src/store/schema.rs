//! Recognises a database as ours, and brings it to the current schema.

use include_dir::{Dir, include_dir};
use rusqlite::{Connection, TransactionBehavior};
use rusqlite_migration::Migrations;

use super::{Error, Result, cells};
use crate::model::StackNo;

static MIGRATIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/migrations");

/// The first migration writes this into the file's header.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"CLMX");

/// Applies the migrations that the database lacks. A file that is refused is not written to.
pub fn migrate(db: &mut Connection) -> Result<()> {
    let missing = count_missing_migrations(db)?;
    db.pragma_update(None, "journal_mode", "WAL")?;
    if missing > 0 {
        Migrations::from_directory(&MIGRATIONS)?.to_latest(db)?;
        rebuild_cells_of_misdated_runs(db)?;
    }
    Ok(())
}

/// Earlier releases put a run with a date in the future after all others.
fn rebuild_cells_of_misdated_runs(db: &mut Connection) -> Result<()> {
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let stacks: Vec<StackNo> = transaction
        .prepare("SELECT DISTINCT stack FROM runs WHERE arrived IS NOT NULL")?
        .query_map([], |row| row.get("stack"))?
        .collect::<Result<_, _>>()?;
    for stack in stacks {
        cells::rebuild(&transaction, stack)?;
    }
    Ok(transaction.commit()?)
}

/// Fails if the file is another program's, or is from a newer release.
pub fn count_missing_migrations(db: &Connection) -> Result<usize> {
    // One statement reads all three, because another process may be migrating the file.
    let mut query = db.prepare(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) AS tables
         FROM pragma_application_id, pragma_user_version",
    )?;
    let mut rows = query.query([])?;
    let row = rows.next()?.ok_or(Error::Damaged)?;
    let application_id: i32 = row.get("application_id")?;
    let applied_migrations: u32 = row.get("user_version")?;
    let tables: u32 = row.get("tables")?;

    let is_empty = application_id == 0 && tables == 0;
    if application_id != APPLICATION_ID && !is_empty {
        return Err(Error::OtherApplication);
    }

    let found = applied_migrations as usize;
    let known = MIGRATIONS.dirs().count();
    if found > known {
        return Err(Error::NewerSchema { found, known });
    }
    Ok(known - found)
}
