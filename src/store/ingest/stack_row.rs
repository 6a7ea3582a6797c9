//! Finds or inserts the row of `stacks` to which a new run belongs.
//!
//! Older agents and other tools record no conditions, and unknown conditions are no difference. So
//! the first run with conditions takes over the row that lacks them, with its results and tickets.
//! And a run without conditions joins a row that has them.

use rusqlite::{Connection, OptionalExtension, named_params};

use crate::{
    model::{Run, StackNo},
    store::{
        Result,
        sql_types::{Json, Timestamp},
        stacks::{self, StackKey},
    },
};

pub fn find_or_insert(db: &Connection, run: &Run) -> Result<StackNo> {
    let key = StackKey {
        identity: run.stack.identity(),
        is_reference: run.reference,
    };
    if let Some(exact_match) = stacks::find(db, &key)? {
        return Ok(exact_match);
    }

    let match_apart_from_conditions = if key.identity.conditions.is_some() {
        take_over_row_without_conditions(db, &key)?
    } else {
        find_likeliest_row_with_conditions(db, &key, run)?
    };
    match match_apart_from_conditions {
        Some(stack) => Ok(stack),
        None => insert(db, &key),
    }
}

/// Replaces the name by which people know the stack's driver. The name that was given last holds.
pub fn set_driver_name(db: &Connection, stack: StackNo, driver_name: &str) -> Result<()> {
    db.prepare_cached("UPDATE stacks SET driver_name = ? WHERE id = ?")?
        .execute((driver_name, stack))?;
    Ok(())
}

fn insert(db: &Connection, key: &StackKey) -> Result<StackNo> {
    let mut insert =
        db.prepare_cached("INSERT INTO stacks (stack, reference, generation) VALUES (?, ?, 0)")?;
    let number = insert.insert((Json(&key.identity), key.is_reference))?;
    Ok(StackNo(number))
}

/// Gives the key's conditions to the row that lacks only those, if there is one.
fn take_over_row_without_conditions(db: &Connection, key: &StackKey) -> Result<Option<StackNo>> {
    let key_without_conditions = StackKey {
        identity: key.identity.identity_without_conditions(),
        is_reference: key.is_reference,
    };
    let Some(stack) = stacks::find(db, &key_without_conditions)? else {
        return Ok(None);
    };

    db.prepare_cached("UPDATE stacks SET stack = ? WHERE id = ?")?
        .execute((Json(&key.identity), stack))?;
    Ok(Some(stack))
}

/// Finds a row that differs from the key only in having conditions. If there are several, the
/// likeliest conditions are those of the same machine at about the same time.
fn find_likeliest_row_with_conditions(
    db: &Connection,
    key: &StackKey,
    run: &Run,
) -> Result<Option<StackNo>> {
    let candidates = find_rows_with_conditions(db, key)?;
    if candidates.len() <= 1 {
        return Ok(candidates.first().copied());
    }

    // False sorts before true, so a run that is not excluded and is from this machine comes first.
    let mut query = db.prepare_cached(
        "SELECT runs.stack
         FROM runs
         JOIN machines ON machines.id = runs.machine
         WHERE runs.stack IN (SELECT value FROM json_each(:candidates))
         ORDER BY runs.excluded IS NOT NULL, machines.name != :machine,
             abs(runs.started - :started), runs.stack
         LIMIT 1",
    )?;
    let parameters = named_params! {
        ":candidates": Json(&candidates),
        ":machine": run.machine,
        ":started": Timestamp(run.started),
    };
    let likeliest = query.query_one(parameters, |row| row.get("stack"));
    Ok(likeliest.optional()?)
}

fn find_rows_with_conditions(db: &Connection, key: &StackKey) -> Result<Vec<StackNo>> {
    // `instr` spares parsing the JSON of the rows that have no conditions.
    let mut query = db.prepare_cached(
        r#"SELECT id
           FROM stacks
           WHERE reference = ?
               AND instr(stack, '"conditions"')
               AND json_remove(stack, '$.conditions') = json(?)"#,
    )?;
    let parameters = (key.is_reference, Json(&key.identity));
    let stacks = query.query_and_then(parameters, |row| Ok(row.get("id")?))?;
    stacks.collect()
}
