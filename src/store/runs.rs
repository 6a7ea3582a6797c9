//! Finds, lists and excludes runs, without loading their results.

use chrono::{DateTime, Utc};
use rusqlite::{Connection, OptionalExtension, Params, Row, named_params};
use serde::Serialize;

use super::{
    Error, Result, Store, cells,
    sql_types::{END_OF_TIME, RowExt, Timestamp},
    statements::column_indexes,
};
use crate::{
    analysis::Tally,
    model::{Run, RunId, RunNo, Stack, StackNo},
};

/// A stored run with the counts of its results, as lists of runs show it.
#[derive(Clone, Debug, Serialize)]
pub struct RunSummary {
    #[serde(rename = "run")]
    pub no: RunNo,
    pub id: RunId,
    pub machine: String,
    pub started: DateTime<Utc>,
    /// If `started` lay in the future when the run arrived, this is when it did.
    pub arrived: Option<DateTime<Utc>>,
    #[serde(rename = "stack_number")]
    pub stack_no: StackNo,
    /// This is the whole stack as the run described it, with its limits and extensions.
    pub stack: Stack,
    pub reference: bool,
    pub finished: bool,
    pub planned: Option<u32>,
    pub agent: Option<String>,
    /// If the run is excluded from the history, this is the reason.
    pub excluded: Option<String>,
    pub tally: Tally,
}

impl RunSummary {
    /// Returns when the run started, or when it arrived if its own date is wrong.
    pub fn dated(&self) -> DateTime<Utc> {
        self.arrived.unwrap_or(self.started)
    }

    /// Returns what sets the run apart, such as `not finished`. An ordinary run has no remark.
    pub fn remark(&self) -> String {
        if let Some(reason) = &self.excluded {
            format!("excluded: {reason}")
        } else if self.arrived.is_some() {
            "dated in the future, so it counts as the oldest".into()
        } else if !self.finished {
            "not finished".into()
        } else if self.has_fewer_results_than_planned() {
            "stopped early".into()
        } else if self.reference {
            "reference".into()
        } else {
            String::new()
        }
    }

    fn has_fewer_results_than_planned(&self) -> bool {
        self.planned
            .is_some_and(|planned| self.tally.total() < planned as usize)
    }

    /// Returns a document of the run that has neither its results nor a reason for its exclusion.
    pub fn into_document(self) -> Run {
        Run {
            reference: self.reference,
            finished: self.finished,
            planned: self.planned.map(|count| count as usize),
            agent: self.agent,
            ..Run::new(self.id, self.machine, self.started, self.stack)
        }
    }
}

/// Which runs are listed.
pub struct RunFilter {
    pub stack: Option<StackNo>,
    /// Only runs that started before this time are listed.
    pub before: Option<DateTime<Utc>>,
    /// Runs that started exactly at `before` are listed too, if their number is below this one.
    pub before_run: Option<RunNo>,
    /// If this is set, reference runs are listed as well as the user's own.
    pub with_reference: bool,
    pub limit: u32,
}

impl Store {
    pub fn run_by_number(&self, run_no: RunNo) -> Result<Option<RunSummary>> {
        self.read(|db| find_by_number(db, run_no))
    }

    pub fn run_by_id(&self, id: &RunId) -> Result<Option<RunSummary>> {
        self.read(|db| find_by_id(db, id))
    }

    /// Finds the run that a user means by `name`, which is its number or its id. Where those name
    /// two runs, `number:` or `id:` in front has to say which.
    pub fn run_by_id_or_number(&self, name: &str) -> Result<RunSummary> {
        let with_id = match self.run_by_id(&name.into())? {
            None if name.starts_with("id:") => self.run_by_id(&name["id:".len()..].into())?,
            found => found,
        };
        let with_number = match name.trim_start_matches("number:").parse() {
            Ok(run_no) => self.run_by_number(run_no)?,
            Err(_) => None,
        };

        match (with_id, with_number) {
            (Some(first), Some(second)) if first.no != second.no => Err(Error::Invalid(format!(
                "`{name}` is the number of one run, and the id of run number {}; \
                 write `number:{}` or `id:{name}`",
                first.no, second.no
            ))),
            (Some(run), _) | (None, Some(run)) => Ok(run),
            (None, None) => Err(Error::Invalid(format!(
                "there is no run `{name}`; `clmatrix runs` lists them"
            ))),
        }
    }

    /// Lists runs, the newest first.
    pub fn runs(&self, filter: &RunFilter) -> Result<Vec<RunSummary>> {
        // Joining these two with OR would keep SQLite from using the index on the stack.
        let stack_condition = match filter.stack {
            Some(_) => "runs.stack = :stack",
            None => ":stack IS NULL",
        };
        let sql = format!(
            "{SELECT_SUMMARIES}
             WHERE {stack_condition} AND (runs.dated, runs.id) < (:before, :before_run)
                 AND (:with_reference OR NOT stacks.reference)
             ORDER BY runs.dated DESC, runs.id DESC
             LIMIT :limit"
        );
        let parameters = named_params! {
            ":stack": filter.stack,
            ":before": Timestamp(filter.before.unwrap_or(END_OF_TIME)),
            ":before_run": filter.before_run.unwrap_or(RunNo(0)),
            ":with_reference": filter.with_reference,
            ":limit": filter.limit,
        };

        self.read(|db| {
            let mut query = db.prepare_cached(&sql)?;
            let columns = SummaryColumns::of(&query)?;
            let runs = query.query_and_then(parameters, |row| Ok(read_summary(row, &columns)?))?;
            runs.collect()
        })
    }

    /// Excludes the run from the history for a reason, or includes it again if that is `None`.
    /// Its results stay in the database either way.
    pub fn set_exclusion(&self, run: &RunSummary, reason: Option<&str>) -> Result<()> {
        self.write(|db| {
            set_exclusion(db, run.no, reason)?;
            cells::rebuild(db, run.stack_no)
        })
    }
}

/// Changes only the run's row. If the run has results, the caller must rebuild its stack's cells.
pub fn set_exclusion(db: &Connection, run: RunNo, reason: Option<&str>) -> Result<()> {
    db.execute("UPDATE runs SET excluded = ? WHERE id = ?", (reason, run))?;
    Ok(())
}

pub fn find_by_number(db: &Connection, run_no: RunNo) -> Result<Option<RunSummary>> {
    select_one(db, "runs.id = ?", [run_no])
}

pub fn find_by_id(db: &Connection, id: &RunId) -> Result<Option<RunSummary>> {
    select_one(db, "runs.uid = ?", [id])
}

fn select_one(
    db: &Connection,
    condition: &str,
    parameters: impl Params,
) -> Result<Option<RunSummary>> {
    let mut query = db.prepare_cached(&format!("{SELECT_SUMMARIES} WHERE {condition}"))?;
    let columns = SummaryColumns::of(&query)?;
    let run = query.query_one(parameters, |row| read_summary(row, &columns));
    Ok(run.optional()?)
}

const SELECT_SUMMARIES: &str = "
    SELECT runs.id, runs.uid, machines.name AS machine, runs.started, runs.arrived, runs.stack,
        descriptions.stack AS description, stacks.reference,
        runs.finished, runs.planned, runs.agent, runs.excluded,
        runs.pass, runs.fail, runs.hang, runs.crash, runs.skip, runs.blocked
    FROM runs
    JOIN machines ON machines.id = runs.machine
    JOIN stacks ON stacks.id = runs.stack
    JOIN descriptions ON descriptions.id = runs.description";

column_indexes! {
    struct SummaryColumns {
        id, uid, machine, started, arrived, stack, description, reference,
        finished, planned, agent, excluded,
        pass, fail, hang, crash, skip, blocked,
    }
}

fn read_summary(row: &Row, column: &SummaryColumns) -> rusqlite::Result<RunSummary> {
    let arrived: Option<Timestamp> = row.get(column.arrived)?;
    Ok(RunSummary {
        no: row.get(column.id)?,
        id: row.get(column.uid)?,
        machine: row.get(column.machine)?,
        started: row.get_time(column.started)?,
        arrived: arrived.map(|Timestamp(time)| time),
        stack_no: row.get(column.stack)?,
        stack: row.get_json(column.description)?,
        reference: row.get(column.reference)?,
        finished: row.get(column.finished)?,
        planned: row.get(column.planned)?,
        agent: row.get(column.agent)?,
        excluded: row.get(column.excluded)?,
        tally: Tally {
            pass: row.get_count(column.pass)?,
            fail: row.get_count(column.fail)?,
            hang: row.get_count(column.hang)?,
            crash: row.get_count(column.crash)?,
            skip: row.get_count(column.skip)?,
            blocked: row.get_count(column.blocked)?,
            // A run counts statuses, and flaky is not one.
            flaky: 0,
        },
    })
}
