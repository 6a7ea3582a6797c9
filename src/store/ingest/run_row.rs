//! Finds or inserts the row of `runs` to which a document belongs, and keeps its counts current.

use chrono::{DateTime, Datelike, TimeDelta, Utc};
use rusqlite::{Connection, named_params};

use super::stack_row;
use crate::{
    analysis::Tally,
    model::{Run, RunId, RunNo, Stack, StackNo},
    store::{
        Error, Result, RunSummary, generation, machines, runs,
        sql_types::{RowExt, Timestamp, content_hash, to_stored_precision},
    },
};

/// A clock in the wrong time zone is ahead by at most this much. A later date is not believed.
const MAX_CLOCK_LEAD: TimeDelta = TimeDelta::hours(26);
const FIRST_YEAR_OF_OPENCL: i32 = 2008;

/// What an ingest needs to know of the stored run to which it adds a document.
pub struct RunRow {
    pub number: RunNo,
    pub id: RunId,
    pub stack: StackNo,
    /// This orders the run among the others.
    pub place: DateTime<Utc>,
    pub is_misdated: bool,
    pub is_excluded: bool,
    /// The run is new if this document is its first.
    pub is_new: bool,
    was_finished: bool,
}

impl RunRow {
    /// Fails if the document contradicts the run that is stored under its id.
    pub fn find_or_insert(db: &Connection, run: &Run) -> Result<Self> {
        let run_row = match runs::find_by_id(db, &run.id)? {
            Some(stored) => {
                check_agreement(&stored, run)?;
                Self::of_stored_run(db, stored)?
            }
            None => Self::insert(db, run)?,
        };

        if let Some(driver_name) = &run.stack.driver_name {
            stack_row::set_driver_name(db, run_row.stack, driver_name)?;
        }
        Ok(run_row)
    }

    fn of_stored_run(db: &Connection, stored: RunSummary) -> Result<Self> {
        Ok(Self {
            number: stored.no,
            stack: stored.stack_no,
            place: place_of(db, stored.no)?,
            is_misdated: stored.arrived.is_some(),
            is_excluded: stored.excluded.is_some(),
            is_new: false,
            was_finished: stored.finished,
            id: stored.id,
        })
    }

    /// Inserts the run as unfinished and without results. [`Self::record_progress`] completes it.
    fn insert(db: &Connection, run: &Run) -> Result<Self> {
        let stack = stack_row::find_or_insert(db, run)?;
        // A machine whose clock is ahead must not seem to have made contact in the future.
        let now = Utc::now();
        let contact = run.started.min(now);
        let machine = machines::record_contact(db, &run.machine, contact)?;
        let description = find_or_insert_description(db, &run.stack)?;
        let is_misdated =
            run.started > now + MAX_CLOCK_LEAD || run.started.year() < FIRST_YEAR_OF_OPENCL;
        let planned = run
            .planned
            .map(|count| u32::try_from(count).unwrap_or(u32::MAX));

        let mut insert = db.prepare_cached(
            "INSERT INTO runs (
                 uid, machine, stack, description, started, arrived, planned, agent, received,
                 finished
             ) VALUES (
                 :uid, :machine, :stack, :description, :started, :arrived, :planned, :agent, 0,
                 FALSE
             )",
        )?;
        let number = insert.insert(named_params! {
            ":uid": run.id,
            ":machine": machine,
            ":stack": stack,
            ":description": description,
            ":started": Timestamp(run.started),
            ":arrived": is_misdated.then_some(Timestamp(now)),
            ":planned": planned,
            ":agent": run.agent,
        })?;

        Ok(Self {
            number: RunNo(number),
            id: run.id.clone(),
            stack,
            place: place_of(db, RunNo(number))?,
            is_misdated,
            is_excluded: false,
            is_new: true,
            was_finished: false,
        })
    }

    /// Adds the new results to the run's counts, and records whether the document finishes the run.
    /// A document that brings nothing new changes nothing.
    pub fn record_progress(
        &self,
        db: &Connection,
        run: &Run,
        new_results: Tally,
        received: DateTime<Utc>,
    ) -> Result<()> {
        let finishes_now = run.finished && !self.was_finished;
        let has_changed = self.is_new || new_results.total() > 0 || finishes_now;
        if !has_changed {
            return Ok(());
        }

        let mut update = db.prepare_cached(
            "UPDATE runs
             SET received = :now, finished = finished OR :finished,
                 pass = pass + :pass, fail = fail + :fail, hang = hang + :hang,
                 crash = crash + :crash, skip = skip + :skip, blocked = blocked + :blocked
             WHERE id = :run",
        )?;
        update.execute(named_params! {
            ":now": Timestamp(received),
            ":finished": run.finished,
            ":pass": new_results.pass as i64,
            ":fail": new_results.fail as i64,
            ":hang": new_results.hang as i64,
            ":crash": new_results.crash as i64,
            ":skip": new_results.skip as i64,
            ":blocked": new_results.blocked as i64,
            ":run": self.number,
        })?;
        generation::note_stack_changed(db, self.stack)
    }
}

fn place_of(db: &Connection, run: RunNo) -> Result<DateTime<Utc>> {
    let mut query = db.prepare_cached("SELECT place FROM runs WHERE id = ?")?;
    Ok(query.query_one([run], |row| row.get_time("place"))?)
}

/// Refuses a document that has the id of a stored run, but describes another.
fn check_agreement(stored: &RunSummary, run: &Run) -> Result<()> {
    // This compares with the stack as the stored run described it, because the run's row of
    // `stacks` may have gained conditions since.
    let is_same_stack = stored.stack.agrees_with(&run.stack) && stored.reference == run.reference;

    let differing_field = if !is_same_stack {
        "stack"
    } else if stored.machine != run.machine {
        "machine"
    } else if stored.started != to_stored_precision(run.started) {
        "start"
    } else {
        return Ok(());
    };
    Err(Error::Conflict(format!(
        "run {} is stored with another {differing_field}; a new run needs a new id",
        run.id
    )))
}

/// Returns the row of `descriptions` that holds the whole stack, with its limits and extensions.
fn find_or_insert_description(db: &Connection, stack: &Stack) -> Result<i64> {
    let json = serde_json::to_string(stack)?;
    let hash = content_hash(json.as_bytes());

    // The update changes nothing, but with DO NOTHING the existing row's id would not be returned.
    let mut upsert = db.prepare_cached(
        "INSERT INTO descriptions (hash, stack) VALUES (?, ?)
         ON CONFLICT DO UPDATE SET id = id
         RETURNING id",
    )?;
    Ok(upsert.query_one((hash, &json), |row| row.get("id"))?)
}
