//! The numbers by which readers, in any process, know what to load again.

use rusqlite::Connection;

use super::Result;
use crate::model::StackNo;

/// Of the whole history, and of the catalog.
pub fn current(db: &Connection) -> Result<(i64, i64)> {
    Ok(db
        .prepare_cached("SELECT generation, catalog FROM meta")?
        .query_one([], |row| row.try_into())?)
}

/// Tells readers to load the stack again.
pub fn touch(db: &Connection, stack: StackNo) -> Result<()> {
    db.prepare_cached("UPDATE meta SET generation = generation + 1")?
        .execute([])?;
    db.prepare_cached("UPDATE stacks SET generation = (SELECT generation FROM meta) WHERE id = ?")?
        .execute([stack])?;
    Ok(())
}

/// Tells readers to load sources, marks and device rules again.
pub fn touch_catalog(db: &Connection) -> Result<()> {
    db.prepare_cached("UPDATE meta SET generation = generation + 1, catalog = generation + 1")?
        .execute([])?;
    Ok(())
}
