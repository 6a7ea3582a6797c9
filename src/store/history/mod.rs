//! Loads the [`History`], and keeps it current by loading again only the stacks that changed.

mod catalog;
mod column;

use std::{collections::HashMap, sync::Arc};

use chrono::{DateTime, NaiveDate, Utc};
use itertools::Itertools;
use rusqlite::Connection;

use super::{
    Result, Store,
    cells::{self, CaseScope},
    generation,
    history_cache::{PastSnapshot, Snapshot},
    revisions::RevisionsById,
    sql_types::END_OF_TIME,
};
use crate::analysis::{Column, History};

impl Store {
    /// Returns a number that grows whenever the history changes, in any process.
    pub fn generation(&self) -> Result<i64> {
        let generations = self.read(generation::current)?;
        Ok(generations.history)
    }

    /// Returns the history, with every write that ended before this call.
    pub fn history(&self) -> Result<Arc<History>> {
        let cache = &self.history_cache;
        let generation = self.generation()?;
        let cached = cache.current.lock().clone();
        if cached.generation >= generation {
            return Ok(cached.history);
        }
        // A reader that waits for the lock must not keep an outdated history in memory.
        drop(cached);

        let mut revisions = cache.loading.lock();
        // Another reader may have loaded the history while this one waited.
        let cached = cache.current.lock().clone();
        if cached.generation >= generation {
            return Ok(cached.history);
        }

        let refreshed = self.read(|db| refresh(db, &mut revisions, &cached))?;
        let history = Arc::clone(&refreshed.history);
        *cache.current.lock() = refreshed;
        Ok(history)
    }

    /// Returns the history as it stood at the end of the day `as_of`, or as it stands now.
    pub fn history_on(&self, as_of: Option<NaiveDate>) -> Result<Arc<History>> {
        match as_of {
            Some(day) => self.history_as_of(end_of_day(day)),
            None => self.history(),
        }
    }

    /// Returns the history of the runs that had started by `as_of`.
    fn history_as_of(&self, as_of: DateTime<Utc>) -> Result<Arc<History>> {
        let mut cached = self.history_cache.past.lock();
        let generation = self.generation()?;
        if let Some(past) = cached.as_ref()
            && past.generation == generation
            && past.as_of == as_of
        {
            return Ok(Arc::clone(&past.history));
        }

        let current = self.history()?;
        let columns = self.read(|db| columns_as_of(db, &current, as_of))?;
        let catalog = Arc::clone(&current.catalog);
        let history = Arc::new(History::new(&columns, catalog, &current));

        *cached = Some(PastSnapshot {
            as_of,
            generation,
            history: Arc::clone(&history),
        });
        Ok(history)
    }
}

fn end_of_day(day: NaiveDate) -> DateTime<Utc> {
    day.and_hms_micro_opt(23, 59, 59, 999_999)
        .expect("every day has this time")
        .and_utc()
}

/// Brings a snapshot up to date. What has not changed is shared with the old one.
fn refresh(db: &Connection, revisions: &mut RevisionsById, old: &Snapshot) -> Result<Snapshot> {
    let generations = generation::current(db)?;
    let catalog = if generations.catalog > old.generation {
        Arc::new(catalog::load(db)?)
    } else {
        Arc::clone(&old.history.catalog)
    };

    let mut columns = HashMap::new();
    for column in old.history.columns() {
        columns.insert(column.no, Arc::clone(column));
    }
    for stack in generation::stacks_changed_since(db, old.generation)? {
        let cells = cells::load(db, revisions, stack)?;
        match column::load(db, revisions, stack, cells, END_OF_TIME)? {
            Some(column) => columns.insert(stack, column),
            None => columns.remove(&stack),
        };
    }

    let columns = columns.into_values().collect_vec();
    Ok(Snapshot {
        generation: generations.history,
        history: Arc::new(History::new(&columns, catalog, &old.history)),
    })
}

/// Returns the columns as they were at `as_of`. Only a stack that has runs both before and after
/// that time has its cells derived again.
fn columns_as_of(
    db: &Connection,
    current: &History,
    as_of: DateTime<Utc>,
) -> Result<Vec<Arc<Column>>> {
    let mut revisions = RevisionsById::default();
    let mut columns = Vec::new();
    for column in current.columns() {
        if column.first_seen > as_of {
            continue;
        }
        if column.last_seen <= as_of {
            columns.push(Arc::clone(column));
            continue;
        }

        let stack = column.no;
        let cells = cells::derive_from_results(db, &mut revisions, stack, CaseScope::All, as_of)?;
        columns.extend(column::load(db, &mut revisions, stack, cells, as_of)?);
    }
    Ok(columns)
}
