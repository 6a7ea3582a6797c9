//! Loads the [`History`], and keeps it current by loading again only the stacks that changed.

use std::{collections::HashMap, sync::Arc};

use chrono::{DateTime, NaiveDate, Utc};
use itertools::Itertools;
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension};

use super::{
    Result, Store,
    cells::{self, Cells, Names},
    generation,
    values::{At, Json},
};
use crate::{
    analysis::{Catalog, Column, DeviceRule, History, Mark, RunProgress, Standing},
    model::{CaseId, Stack, StackNo},
};

/// A past moment, as a generation of the store saw it.
type Moment = (i64, DateTime<Utc>);

#[derive(Default)]
pub struct HistoryCache {
    /// With the generation that it shows.
    current: Mutex<Option<(i64, Arc<History>)>>,
    /// Held while loading, so that one reader does it for all.
    loading: Mutex<Names>,
    /// The last that was asked for.
    past: Mutex<Option<(Moment, Arc<History>)>>,
}

impl Store {
    /// A number that grows whenever the history changes, in any process.
    pub fn generation(&self) -> Result<i64> {
        self.read(|db| Ok(generation::current(db)?.0))
    }

    /// With every write that ended before this call.
    pub fn history(&self) -> Result<Arc<History>> {
        let wanted = self.generation()?;
        let current = || self.loaded.current.lock().clone();
        if let Some((_, history)) = current().filter(|(shown, _)| *shown >= wanted) {
            return Ok(history);
        }
        let mut names = self.loaded.loading.lock();
        let (shown, earlier) = current().unwrap_or((-1, Arc::default()));
        if shown >= wanted {
            return Ok(earlier);
        }
        let loaded = self.read(|db| refresh(db, &mut names, shown, &earlier))?;
        Ok(Arc::clone(&self.loaded.current.lock().insert(loaded).1))
    }

    /// As it stood at the end of a day, or now; with the reference results, or without.
    pub fn view(&self, as_of: Option<NaiveDate>, reference: bool) -> Result<History> {
        let end = as_of.and_then(|day| day.and_hms_micro_opt(23, 59, 59, 999_999));
        let history =
            end.map_or_else(|| self.history(), |end| self.history_as_of(end.and_utc()))?;
        Ok(if reference {
            History::clone(&history)
        } else {
            history.without_reference()
        })
    }

    /// From the runs that had started by then. Only stacks in use at that moment are summed up again.
    fn history_as_of(&self, moment: DateTime<Utc>) -> Result<Arc<History>> {
        let mut past = self.loaded.past.lock();
        let key = (self.generation()?, moment);
        if let Some((_, history)) = past.as_ref().filter(|past| past.0 == key) {
            return Ok(Arc::clone(history));
        }
        let now = self.history()?;
        let columns = self.read(|db| {
            let (mut names, mut columns) = (Names::default(), Vec::new());
            for (_, column) in now
                .columns()
                .filter(|(_, column)| column.first_seen <= moment)
            {
                if column.last_seen <= moment {
                    columns.push(Arc::clone(column));
                } else {
                    let cells = cells::sum_up(db, &mut names, column.no, None, moment)?;
                    columns.extend(load_column(db, &mut names, column.no, cells, moment)?);
                }
            }
            Result::<_>::Ok(columns)
        })?;
        let history = Arc::new(History::new(&columns, Arc::clone(&now.catalog), &now));
        Ok(Arc::clone(&past.insert((key, history)).1))
    }
}

fn refresh(
    db: &Connection,
    names: &mut Names,
    shown: i64,
    earlier: &History,
) -> Result<(i64, Arc<History>)> {
    let (generation, catalog) = generation::current(db)?;
    let catalog = if catalog > shown {
        load_catalog(db)?.into()
    } else {
        Arc::clone(&earlier.catalog)
    };
    let mut columns: HashMap<_, _> = earlier
        .columns()
        .map(|(_, it)| (it.no, Arc::clone(it)))
        .collect();
    let mut changed = db.prepare_cached("SELECT id FROM stacks WHERE generation > ?")?;
    for stack in changed.query_map([shown], |row| row.get(0))? {
        let stack = stack?;
        let cells = cells::load(db, names, stack)?;
        match load_column(db, names, stack, cells, DateTime::<Utc>::MAX_UTC)? {
            Some(column) => columns.insert(stack, column),
            None => columns.remove(&stack),
        };
    }
    let columns = columns.into_values().collect_vec();
    Ok((
        generation,
        Arc::new(History::new(&columns, catalog, earlier)),
    ))
}

/// `None` where none of the stack's runs counts.
fn load_column(
    db: &Connection,
    names: &mut Names,
    no: StackNo,
    mut cells: Cells,
    until: DateTime<Utc>,
) -> Result<Option<Arc<Column>>> {
    let mut by_machine = db.prepare_cached(
        "SELECT (SELECT name FROM machines WHERE id = machine), min(started), max(started) FROM runs
         WHERE stack = ? AND started <= ? AND excluded IS NULL GROUP BY machine ORDER BY 1",
    )?;
    let machines: Vec<(String, At, At)> = by_machine
        .query_map((no, At(until)), |row| row.try_into())?
        .try_collect()?;
    let Some((first, last)) = machines
        .iter()
        .flat_map(|it| [it.1.0, it.2.0])
        .minmax()
        .into_option()
    else {
        return Ok(None);
    };

    let mut message = db.prepare_cached(
        "SELECT message FROM results r JOIN details d ON d.id = r.detail WHERE run = ? AND case_id = ?",
    )?;
    for (revision, cell) in &mut cells {
        if let Some(failure) = cell.last_failure {
            let key = (failure.run, names.get(db, *revision)?.case_id);
            cell.message = message
                .query_one(key, |row| row.get(0))
                .optional()?
                .flatten();
        }
    }

    let mut described =
        db.prepare_cached("SELECT stack, driver_name, reference FROM stacks WHERE id = ?")?;
    let (Json(stack), driver_name, reference) = described.query_one([no], |row| row.try_into())?;
    let stack = Stack {
        driver_name,
        ..stack
    };
    if stack.conditions.is_some() {
        date_first_failures(db, names, no, &mut cells)?;
    }
    let mut column = Column::new(no, stack, [first, last], cells.into_values().collect());
    column.reference = reference;
    column.machines = machines.into_iter().map(|machine| machine.0).collect();
    let mut unfinished = db.prepare_cached(
        "SELECT pass + fail + hang + crash + skip + blocked, planned, received
         FROM runs INDEXED BY runs_in_progress
         WHERE stack = ? AND NOT finished AND excluded IS NULL AND started <= ?
         ORDER BY received DESC LIMIT 1",
    )?;
    let progress = unfinished.query_one((no, At(until)), |row| {
        <(u32, Option<u32>, At)>::try_from(row)
    });
    column.progress = progress
        .optional()?
        .map(|(done, planned, At(heard))| RunProgress {
            done: done as usize,
            planned: planned.map(|planned| planned as usize),
            heard,
        });
    Ok(Some(Arc::new(column)))
}

fn date_first_failures(
    db: &Connection,
    names: &mut Names,
    stack: StackNo,
    cells: &mut Cells,
) -> Result<()> {
    // The statuses from 1 to 3 are the failures.
    let mut first = db.prepare_cached(
        "SELECT u.started FROM runs u CROSS JOIN results r ON r.run = u.id AND r.case_id = ?
         WHERE u.stack = ? AND u.excluded IS NULL AND r.revision = ? AND r.status BETWEEN 1 AND 3
         ORDER BY u.started LIMIT 1",
    )?;
    for (revision, cell) in cells
        .iter_mut()
        .filter(|(_, it)| it.standing() == Standing::Bad)
    {
        let key = (names.get(db, *revision)?.case_id, stack, revision);
        cell.failing_since = first
            .query_one(key, |row| row.get(0))
            .optional()?
            .map(|At(at)| at);
    }
    Ok(())
}

fn load_catalog(db: &Connection) -> Result<Catalog> {
    let mut cases = db.prepare(
        "SELECT c.name, s.info FROM sources s JOIN revisions r ON r.id = s.revision
         JOIN cases c ON c.id = r.case_id ORDER BY s.started",
    )?;
    let cases = cases
        .query_map([], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))?
        .try_collect()?;
    let mut marks = db.prepare(
        "SELECT c.name, stack, known, ticket, note, promised, updated
         FROM marks JOIN cases c ON c.id = case_id
         WHERE known OR coalesce(ticket, note, promised) IS NOT NULL",
    )?;
    let marks = marks.query_map([], |row| {
        let (case, stack, known, ticket, note, promised, At(updated)) = row.try_into()?;
        Ok::<(CaseId, _), _>((
            case,
            Mark {
                stack,
                known,
                ticket,
                note,
                promised,
                updated,
            },
        ))
    })?;
    let mut rules = db.prepare("SELECT stack, same_as FROM device_rules ORDER BY id")?;
    let rules = rules.query_map([], |row| {
        Ok(match row.try_into()? {
            (stack, Some(same_as)) => DeviceRule::Merge(stack, same_as),
            (stack, None) => DeviceRule::Split(stack),
        })
    })?;
    let marks = marks.process_results(|marks| marks.into_group_map())?;
    Ok(Catalog {
        cases,
        marks,
        rules: rules.try_collect()?,
    })
}
