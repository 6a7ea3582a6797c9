//! Reads and writes the rows of `cells`.

use std::{collections::HashMap, ops::RangeInclusive};

use rusqlite::{Connection, Row, named_params};

use crate::{
    analysis::{Cell, ResultRef, Times},
    model::StackNo,
    store::{
        Error, Result,
        revisions::RevisionsById,
        sql_types::{RevisionRowId, Timestamp},
        statements::{BulkStatement, column_indexes},
    },
};

/// The cells of one stack, by their revision.
pub type StackCells = HashMap<RevisionRowId, Cell>;

column_indexes! {
    struct CellColumns {
        revision,
        latest_at, latest_run, latest_status,
        passed_at, passed_run, passed_status,
        failed_at, failed_run, failed_status,
        lockup, passes, failures, flakes, recent,
        build_count, build_sum, build_squares,
        kernel_count, kernel_sum, kernel_squares,
    }
}

/// Loads a stack's cells. The table does not hold the last failure's message or the first failure's
/// time, so those are left empty.
pub fn load(db: &Connection, revisions: &mut RevisionsById, stack: StackNo) -> Result<StackCells> {
    let mut cells = StackCells::new();
    load_range(
        db,
        revisions,
        stack,
        RevisionRowId(0)..=RevisionRowId(i64::MAX),
        &mut cells,
    )?;
    Ok(cells)
}

/// Adds the stack's stored cells of these revisions to `cells`.
pub fn load_range(
    db: &Connection,
    revisions: &mut RevisionsById,
    stack: StackNo,
    range: RangeInclusive<RevisionRowId>,
    cells: &mut StackCells,
) -> Result<()> {
    let mut query = db.prepare_cached(
        "SELECT revision,
             latest_at, latest_run, latest_status,
             passed_at, passed_run, passed_status,
             failed_at, failed_run, failed_status,
             lockup, passes, failures, flakes, recent,
             build_count, build_sum, build_squares,
             kernel_count, kernel_sum, kernel_squares
         FROM cells
         WHERE stack = ? AND revision BETWEEN ? AND ?",
    )?;
    let column = CellColumns::of(&query)?;

    let mut rows = query.query((stack, range.start(), range.end()))?;
    while let Some(row) = rows.next()? {
        let revision = revisions.get(db, row.get(column.revision)?)?;
        let latest = read_result(
            row,
            column.latest_at,
            column.latest_run,
            column.latest_status,
        )?;
        let last_pass = read_result(
            row,
            column.passed_at,
            column.passed_run,
            column.passed_status,
        )?;
        let last_failure = read_result(
            row,
            column.failed_at,
            column.failed_run,
            column.failed_status,
        )?;
        let recent: i64 = row.get(column.recent)?;

        let cell = Cell {
            case: revision.case.clone(),
            revision: revision.revision.clone(),
            latest: latest.ok_or(Error::Damaged)?,
            last_pass,
            last_failure,
            lockup: row.get(column.lockup)?,
            passes: row.get(column.passes)?,
            failures: row.get(column.failures)?,
            flakes: row.get(column.flakes)?,
            recent_verdicts: recent.cast_unsigned(),
            build_times: Times {
                count: row.get(column.build_count)?,
                sum: row.get(column.build_sum)?,
                sum_of_squares: row.get(column.build_squares)?,
            },
            kernel_times: Times {
                count: row.get(column.kernel_count)?,
                sum: row.get(column.kernel_sum)?,
                sum_of_squares: row.get(column.kernel_squares)?,
            },
            message: None,
            failing_since: None,
        };
        cells.insert(revision.id, cell);
    }
    Ok(())
}

/// Reads a result from three columns, which are NULL if the cell has no such result.
fn read_result(row: &Row, time: usize, run: usize, status: usize) -> Result<Option<ResultRef>> {
    let Some(Timestamp(started)) = row.get(time)? else {
        return Ok(None);
    };
    Ok(Some(ResultRef {
        at: started,
        run: row.get(run)?,
        status: row.get(status)?,
    }))
}

/// Writes a stack's cells of these revisions, in place of any that are stored.
pub fn save<'a>(
    db: &Connection,
    stack: StackNo,
    cells: &StackCells,
    revisions: impl IntoIterator<Item = &'a RevisionRowId>,
) -> Result<()> {
    let mut replace = BulkStatement::prepare(
        db,
        "REPLACE INTO cells (
             stack, revision,
             latest_at, latest_run, latest_status,
             passed_at, passed_run, passed_status,
             failed_at, failed_run, failed_status,
             lockup, passes, failures, flakes, recent,
             build_count, build_sum, build_squares,
             kernel_count, kernel_sum, kernel_squares
         ) VALUES (
             :stack, :revision,
             :latest_at, :latest_run, :latest_status,
             :passed_at, :passed_run, :passed_status,
             :failed_at, :failed_run, :failed_status,
             :lockup, :passes, :failures, :flakes, :recent,
             :build_count, :build_sum, :build_squares,
             :kernel_count, :kernel_sum, :kernel_squares
         )",
    )?;

    for revision in revisions {
        let cell = &cells[revision];
        replace.execute(named_params! {
            ":stack": stack,
            ":revision": revision,
            ":latest_at": Timestamp(cell.latest.at),
            ":latest_run": cell.latest.run,
            ":latest_status": cell.latest.status,
            ":passed_at": cell.last_pass.map(|pass| Timestamp(pass.at)),
            ":passed_run": cell.last_pass.map(|pass| pass.run),
            ":passed_status": cell.last_pass.map(|pass| pass.status),
            ":failed_at": cell.last_failure.map(|failure| Timestamp(failure.at)),
            ":failed_run": cell.last_failure.map(|failure| failure.run),
            ":failed_status": cell.last_failure.map(|failure| failure.status),
            ":lockup": cell.lockup,
            ":passes": cell.passes,
            ":failures": cell.failures,
            ":flakes": cell.flakes,
            ":recent": cell.recent_verdicts.cast_signed(),
            ":build_count": cell.build_times.count,
            ":build_sum": cell.build_times.sum,
            ":build_squares": cell.build_times.sum_of_squares,
            ":kernel_count": cell.kernel_times.count,
            ":kernel_sum": cell.kernel_times.sum,
            ":kernel_squares": cell.kernel_times.sum_of_squares,
        })?;
    }
    Ok(())
}
