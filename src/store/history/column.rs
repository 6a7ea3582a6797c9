//! Makes one column of the matrix out of a stack's cells and what else is stored of the stack.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use rusqlite::{Connection, OptionalExtension, named_params};

use crate::{
    analysis::{Column, MachineRuns, RunProgress, Standing},
    model::{StackNo, Status},
    store::{
        Result,
        cells::StackCells,
        revisions::RevisionsById,
        sql_types::{RowExt, Timestamp},
        stacks,
    },
};

/// Loads the column as it was at `until`. Returns `None` if every run of the stack is later than
/// that, or is excluded.
pub fn load(
    db: &Connection,
    revisions: &mut RevisionsById,
    stack_no: StackNo,
    mut cells: StackCells,
    until: DateTime<Utc>,
) -> Result<Option<Arc<Column>>> {
    let machines = load_machines(db, stack_no, until)?;
    let first_seen = machines.iter().map(|machine| machine.first_run).min();
    let last_seen = machines.iter().map(|machine| machine.last_run).max();
    let (Some(first_seen), Some(last_seen)) = (first_seen, last_seen) else {
        return Ok(None);
    };

    let stored = stacks::load(db, stack_no)?;
    fill_in_messages(db, revisions, &mut cells)?;
    // Only a change of conditions has to be ordered by time, since it has no version.
    if stored.stack.conditions.is_some() {
        fill_in_first_failures(db, revisions, stack_no, &mut cells)?;
    }

    let cells = cells.into_values().collect();
    let mut column = Column::new(stack_no, stored.stack, [first_seen, last_seen], cells);
    column.is_reference = stored.is_reference;
    column.machines = machines;
    column.progress = load_progress(db, stack_no, until)?;
    Ok(Some(Arc::new(column)))
}

fn load_machines(
    db: &Connection,
    stack: StackNo,
    until: DateTime<Utc>,
) -> Result<Vec<MachineRuns>> {
    let mut query = db.prepare_cached(
        "SELECT (SELECT name FROM machines WHERE machines.id = runs.machine) AS name,
             min(dated) AS first_run, max(dated) AS last_run
         FROM runs
         WHERE stack = ? AND dated <= ? AND excluded IS NULL
         GROUP BY machine
         ORDER BY name",
    )?;
    let machines = query.query_and_then((stack, Timestamp(until)), |row| {
        Ok(MachineRuns {
            name: row.get("name")?,
            first_run: row.get_time("first_run")?,
            last_run: row.get_time("last_run")?,
        })
    })?;
    machines.collect()
}

/// Gives each cell that has a failure the message of the last one.
fn fill_in_messages(
    db: &Connection,
    revisions: &mut RevisionsById,
    cells: &mut StackCells,
) -> Result<()> {
    let mut query = db.prepare_cached(
        "SELECT details.message
         FROM results
         JOIN details ON details.id = results.detail
         WHERE results.run = ? AND results.case_id = ?",
    )?;
    let message_column = query.column_index("message")?;

    for (revision, cell) in cells {
        let Some(failure) = cell.last_failure else {
            continue;
        };
        let case = revisions.get(db, *revision)?.case_row_id;
        let message = query.query_one((failure.run, case), |row| row.get(message_column));
        cell.message = message.optional()?.flatten();
    }
    Ok(())
}

/// Gives each cell that has only failed the time of its first failure.
fn fill_in_first_failures(
    db: &Connection,
    revisions: &mut RevisionsById,
    stack: StackNo,
    cells: &mut StackCells,
) -> Result<()> {
    let mut query = db.prepare_cached(
        "SELECT runs.place
         FROM runs
         CROSS JOIN results ON results.run = runs.id AND results.case_id = :case
         WHERE runs.stack = :stack AND runs.excluded IS NULL
             AND results.revision = :revision AND results.status IN (:fail, :hang, :crash)
         ORDER BY runs.place
         LIMIT 1",
    )?;

    for (revision, cell) in cells {
        if cell.standing() != Standing::Bad {
            continue;
        }
        let parameters = named_params! {
            ":case": revisions.get(db, *revision)?.case_row_id,
            ":stack": stack,
            ":revision": revision,
            ":fail": Status::Fail,
            ":hang": Status::Hang,
            ":crash": Status::Crash,
        };
        let first_failure = query.query_one(parameters, |row| row.get_time("place"));
        cell.failing_since = first_failure.optional()?;
    }
    Ok(())
}

/// Returns the progress of the stack's unfinished run that grew last, if it has one.
fn load_progress(
    db: &Connection,
    stack: StackNo,
    until: DateTime<Utc>,
) -> Result<Option<RunProgress>> {
    let mut query = db.prepare_cached(
        "SELECT pass + fail + hang + crash + skip + blocked AS done, planned, received
         FROM runs INDEXED BY runs_in_progress
         WHERE stack = ? AND NOT finished AND excluded IS NULL AND dated <= ?
         ORDER BY received DESC
         LIMIT 1",
    )?;
    let progress = query.query_one((stack, Timestamp(until)), |row| {
        let planned: Option<u32> = row.get("planned")?;
        let done = row.get_count("done")?;
        Ok(RunProgress {
            done,
            // The tests of a command are not known in advance.
            planned: planned.map(|count| done.max(count as usize)),
            last_report: row.get_time("received")?,
        })
    });
    Ok(progress.optional()?)
}
