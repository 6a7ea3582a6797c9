//! The derived table `cells`. Ingest, rebuild and past dates all sum results up with `Cell::add`.

use std::collections::{HashMap, hash_map::Entry};

use chrono::{DateTime, Utc};
use rusqlite::{Connection, Row, params};

use super::{Result, generation, values::At};
use crate::{
    analysis::{Cell, ResultRef, ResultSummary, Times},
    model::{CaseId, Revision, StackNo},
};

/// By the row in `revisions`.
pub type Cells = HashMap<i64, Cell>;

/// A row of `revisions`.
#[derive(Clone)]
pub struct Named {
    pub id: i64,
    pub case_id: i64,
    pub case: CaseId,
    pub revision: Revision,
}

/// The rows of `revisions` that have been looked up, so that all cells share their texts.
#[derive(Default)]
pub struct Names(HashMap<i64, Named>);

impl Names {
    pub fn get(&mut self, db: &Connection, id: i64) -> Result<&Named> {
        Ok(match self.0.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let mut query = db.prepare_cached(
                    "SELECT c.id, c.name, r.name FROM revisions r JOIN cases c ON c.id = r.case_id
                     WHERE r.id = ?",
                )?;
                let (case_id, case, revision) = query.query_one([id], |row| row.try_into())?;
                slot.insert(Named {
                    id,
                    case_id,
                    case,
                    revision,
                })
            }
        })
    }
}

fn seen(row: &Row, first: usize) -> rusqlite::Result<Option<ResultRef>> {
    let Some(At(at)) = row.get(first)? else {
        return Ok(None);
    };
    Ok(Some(ResultRef {
        at,
        run: row.get(first + 1)?,
        status: row.get(first + 2)?,
    }))
}

fn times(row: &Row, first: usize) -> rusqlite::Result<Times> {
    Ok(Times {
        count: row.get(first)?,
        sum: row.get(first + 1)?,
        squares: row.get(first + 2)?,
    })
}

pub fn load(db: &Connection, names: &mut Names, stack: StackNo) -> Result<Cells> {
    let mut query = db.prepare_cached("SELECT * FROM cells WHERE stack = ?")?;
    let cells = query.query_and_then([stack], |row| {
        let Named {
            id, case, revision, ..
        } = names.get(db, row.get(1)?)?.clone();
        let cell = Cell {
            case,
            revision,
            latest: seen(row, 2)?.ok_or(super::Error::Damaged)?,
            last_pass: seen(row, 5)?,
            last_failure: seen(row, 8)?,
            lockup: row.get(11)?,
            passes: row.get(12)?,
            failures: row.get(13)?,
            flakes: row.get(14)?,
            recent: row.get::<_, i64>(15)?.cast_unsigned(),
            build: times(row, 16)?,
            kernel: times(row, 19)?,
            message: None,
            failing_since: None,
        };
        Ok((id, cell))
    })?;
    cells.collect()
}

pub fn save(db: &Connection, stack: StackNo, revision: i64, cell: &Cell) -> Result<()> {
    let split = |seen: Option<ResultRef>| {
        (
            seen.map(|it| At(it.at)),
            seen.map(|it| it.run),
            seen.map(|it| it.status),
        )
    };
    let [latest, passed, failed] =
        [Some(cell.latest), cell.last_pass, cell.last_failure].map(split);
    let Cell {
        lockup,
        passes,
        failures,
        flakes,
        recent,
        build,
        kernel,
        ..
    } = cell;
    let mut replace = db.prepare_cached(
        "REPLACE INTO cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    #[rustfmt::skip]
    replace.execute(params![
        stack, revision,
        latest.0, latest.1, latest.2, passed.0, passed.1, passed.2, failed.0, failed.1, failed.2,
        lockup, passes, failures, flakes, recent.cast_signed(),
        build.count, build.sum, build.squares, kernel.count, kernel.sum, kernel.squares,
    ])?;
    Ok(())
}

/// Returns false if the cell has to be summed up again, in order.
pub fn add(cells: &mut Cells, named: &Named, observation: ResultSummary) -> bool {
    match cells.entry(named.id) {
        Entry::Occupied(mut cell) => cell.get_mut().add(observation),
        Entry::Vacant(slot) => {
            slot.insert(Cell::new(
                named.case.clone(),
                named.revision.clone(),
                observation,
            ));
            true
        }
    }
}

/// From the stack's results: of all cases or one, and from the runs up to a moment.
pub fn sum_up(
    db: &Connection,
    names: &mut Names,
    stack: StackNo,
    case_id: Option<i64>,
    until: DateTime<Utc>,
) -> Result<Cells> {
    let mut query = db.prepare_cached(
        "SELECT u.started, u.id, r.status, r.revision, r.flake, r.lockup, r.build_ns, r.kernel_ns
         FROM runs u CROSS JOIN results r ON r.run = u.id AND r.case_id BETWEEN ?2 AND ?3
         WHERE u.stack = ?1 AND u.started <= ?4 AND u.excluded IS NULL
         ORDER BY u.started, u.id",
    )?;
    let mut rows = query.query((
        stack,
        case_id.unwrap_or(0),
        case_id.unwrap_or(i64::MAX),
        At(until),
    ))?;
    let mut cells = Cells::new();
    while let Some(row) = rows.next()? {
        let observation = ResultSummary {
            result: seen(row, 0)?.ok_or(super::Error::Damaged)?,
            flake: row.get(4)?,
            lockup: row.get(5)?,
            build_ns: row.get(6)?,
            kernel_ns: row.get(7)?,
        };
        add(&mut cells, names.get(db, row.get(3)?)?, observation);
    }
    Ok(cells)
}

/// Makes all of a stack's cells again.
pub fn rebuild(db: &Connection, stack: StackNo) -> Result<()> {
    db.execute("DELETE FROM cells WHERE stack = ?", [stack])?;
    for (revision, cell) in sum_up(
        db,
        &mut Names::default(),
        stack,
        None,
        DateTime::<Utc>::MAX_UTC,
    )? {
        save(db, stack, revision, &cell)?;
    }
    generation::touch(db, stack)
}
