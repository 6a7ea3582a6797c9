//! Derives cells from the results that they sum up.

use std::collections::hash_map::Entry;

use chrono::{DateTime, Utc};
use rusqlite::{Connection, named_params};

use super::table::{self, StackCells};
use crate::{
    analysis::{Cell, ResultRef, ResultSummary},
    model::StackNo,
    store::{
        Result, generation,
        revisions::{RevisionRow, RevisionsById},
        sql_types::{CaseRowId, END_OF_TIME, RowExt, Timestamp},
        statements::column_indexes,
    },
};

/// Which cases' cells are derived.
#[derive(Clone, Copy)]
pub enum CaseScope {
    All,
    Only(CaseRowId),
}

/// Adds a result to its cell, and returns whether the cell is still right.
///
/// It is not if the result came out of order and the order matters. The caller must then derive
/// the cell again from all its results.
pub fn add_result(cells: &mut StackCells, revision: &RevisionRow, result: ResultSummary) -> bool {
    match cells.entry(revision.id) {
        Entry::Occupied(mut cell) => cell.get_mut().add(result),
        Entry::Vacant(entry) => {
            let cell = Cell::new(revision.case.clone(), revision.revision.clone(), result);
            entry.insert(cell);
            true
        }
    }
}

column_indexes! {
    struct SummaryColumns { place, run, status, revision, flake, lockup, build_ns, kernel_ns }
}

/// Derives a stack's cells from the runs that started no later than `until` and are not excluded.
pub fn derive_from_results(
    db: &Connection,
    revisions: &mut RevisionsById,
    stack: StackNo,
    scope: CaseScope,
    until: DateTime<Utc>,
) -> Result<StackCells> {
    // A range of ids lets one statement use the primary key both for one case and for all.
    let (first_case, last_case) = match scope {
        CaseScope::All => (CaseRowId(0), CaseRowId(i64::MAX)),
        CaseScope::Only(case) => (case, case),
    };
    // CROSS JOIN makes SQLite go through the stack's runs first, and not through all results.
    let mut query = db.prepare_cached(
        "SELECT runs.place, runs.id AS run, results.status, results.revision,
             results.flake, results.lockup, results.build_ns, results.kernel_ns
         FROM runs
         CROSS JOIN results
             ON results.run = runs.id AND results.case_id BETWEEN :first_case AND :last_case
         WHERE runs.stack = :stack AND runs.dated <= :until AND runs.excluded IS NULL
         ORDER BY runs.place, results.status, results.flake",
    )?;
    let column = SummaryColumns::of(&query)?;
    let mut rows = query.query(named_params! {
        ":first_case": first_case,
        ":last_case": last_case,
        ":stack": stack,
        ":until": Timestamp(until),
    })?;

    let mut cells = StackCells::new();
    while let Some(row) = rows.next()? {
        let summary = ResultSummary {
            result: ResultRef {
                at: row.get_time(column.place)?,
                run: row.get(column.run)?,
                status: row.get(column.status)?,
            },
            is_flake: row.get(column.flake)?,
            lockup: row.get(column.lockup)?,
            build_ns: row.get(column.build_ns)?,
            kernel_ns: row.get(column.kernel_ns)?,
        };
        let revision = revisions.get(db, row.get(column.revision)?)?;
        // The rows are in order, so the cell always stays right.
        add_result(&mut cells, revision, summary);
    }
    Ok(cells)
}

/// Replaces all of a stack's stored cells with newly derived ones.
pub fn rebuild(db: &Connection, stack: StackNo) -> Result<()> {
    db.execute("DELETE FROM cells WHERE stack = ?", [stack])?;

    let mut revisions = RevisionsById::default();
    let cells = derive_from_results(db, &mut revisions, stack, CaseScope::All, END_OF_TIME)?;
    table::save(db, stack, &cells, cells.keys())?;

    generation::note_stack_changed(db, stack)
}
