//! The counters by which a reader, in any process, knows what it has to load again.
//!
//! Every change to the history starts a new generation. Each stack, and the catalog of sources,
//! marks and device rules, records the generation in which it last changed.

use rusqlite::Connection;

use super::Result;
use crate::model::StackNo;

/// The generations in which things last changed.
pub struct Generations {
    pub history: i64,
    pub catalog: i64,
}

pub fn current(db: &Connection) -> Result<Generations> {
    let mut query = db.prepare_cached("SELECT generation, catalog FROM meta")?;
    let generations = query.query_one([], |row| {
        Ok(Generations {
            history: row.get("generation")?,
            catalog: row.get("catalog")?,
        })
    })?;
    Ok(generations)
}

pub fn stacks_changed_since(db: &Connection, generation: i64) -> Result<Vec<StackNo>> {
    let mut query = db.prepare_cached("SELECT id FROM stacks WHERE generation > ?")?;
    let stacks = query.query_and_then([generation], |row| Ok(row.get("id")?))?;
    stacks.collect()
}

/// Tells readers to load the stack again.
pub fn note_stack_changed(db: &Connection, stack: StackNo) -> Result<()> {
    db.prepare_cached("UPDATE meta SET generation = generation + 1")?
        .execute([])?;
    db.prepare_cached("UPDATE stacks SET generation = (SELECT generation FROM meta) WHERE id = ?")?
        .execute([stack])?;
    Ok(())
}

/// Tells readers to load the sources, the marks and the device rules again.
pub fn note_catalog_changed(db: &Connection) -> Result<()> {
    db.prepare_cached("UPDATE meta SET generation = generation + 1, catalog = generation + 1")?
        .execute([])?;
    Ok(())
}
