//! The row of `stacks` that a new run belongs to.
//!
//! Older agents and other tools record no conditions, and what is unknown is no difference. So the
//! first run with conditions takes over the row that lacks them, with its results and its tickets,
//! and a run without conditions joins a row that has them.

use itertools::Itertools;
use rusqlite::{Connection, OptionalExtension};

use crate::{
    model::{Run, Stack, StackNo},
    store::{
        Result,
        values::{At, Json},
    },
};

pub fn find_or_add(db: &Connection, run: &Run) -> Result<StackNo> {
    let stack = run.stack.essentials();
    if let Some(same) = find(db, &stack, run.reference)? {
        return Ok(same);
    }
    let joined = match stack.conditions {
        Some(_) => take_over(db, &stack, run.reference)?,
        None => nearest_with_conditions(db, &stack, run)?,
    };
    if let Some(joined) = joined {
        return Ok(joined);
    }
    let mut add =
        db.prepare_cached("INSERT INTO stacks (stack, reference, generation) VALUES (?, ?, 0)")?;
    Ok(StackNo(add.insert((Json(&stack), run.reference))?))
}

/// A stack keeps the name that its driver was last given.
pub fn name_driver(db: &Connection, no: StackNo, stack: &Stack) -> Result<()> {
    if let Some(name) = &stack.driver_name {
        db.prepare_cached("UPDATE stacks SET driver_name = ? WHERE id = ?")?
            .execute((name, no))?;
    }
    Ok(())
}

fn find(db: &Connection, stack: &Stack, reference: bool) -> Result<Option<StackNo>> {
    let mut query = db.prepare_cached("SELECT id FROM stacks WHERE stack = ? AND reference = ?")?;
    Ok(query
        .query_one((Json(stack), reference), |row| row.get(0))
        .optional()?)
}

fn take_over(db: &Connection, stack: &Stack, reference: bool) -> Result<Option<StackNo>> {
    let Some(no) = find(db, &stack.without_conditions(), reference)? else {
        return Ok(None);
    };
    db.prepare_cached("UPDATE stacks SET stack = ? WHERE id = ?")?
        .execute((Json(stack), no))?;
    Ok(Some(no))
}

/// Among several, the likeliest conditions are those of the same machine at about the same time.
fn nearest_with_conditions(db: &Connection, stack: &Stack, run: &Run) -> Result<Option<StackNo>> {
    let mut alike = db.prepare_cached(
        r#"SELECT id FROM stacks
           WHERE reference = ? AND instr(stack, '"conditions"')
               AND json_remove(stack, '$.conditions') = json(?)"#,
    )?;
    let alike: Vec<StackNo> = alike
        .query_map((run.reference, Json(stack)), |row| row.get(0))?
        .try_collect()?;
    if alike.len() < 2 {
        return Ok(alike.first().copied());
    }
    let mut nearest = db.prepare_cached(
        "SELECT u.stack FROM runs u JOIN machines m ON m.id = u.machine
         WHERE u.stack IN (SELECT value FROM json_each(?))
         ORDER BY u.excluded IS NOT NULL, m.name != ?, abs(u.started - ?), u.stack LIMIT 1",
    )?;
    let values = (Json(&alike), &run.machine, At(run.started));
    Ok(nearest.query_one(values, |row| row.get(0)).optional()?)
}
