//! Runs: as lines of a list, and as whole documents.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use itertools::Itertools;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::Serialize;

use super::{
    Error, Result, Store, results,
    values::{At, Json},
};
use crate::{
    analysis::Tally,
    model::{Run, RunId, RunNo, Stack, StackNo},
};

#[derive(Clone, Debug, Serialize)]
pub struct RunSummary {
    #[serde(rename = "run")]
    pub no: RunNo,
    pub id: RunId,
    pub machine: String,
    pub started: DateTime<Utc>,
    #[serde(rename = "stack_number")]
    pub stack_no: StackNo,
    pub stack: Stack,
    pub reference: bool,
    pub finished: bool,
    pub planned: Option<u32>,
    pub agent: Option<String>,
    /// The reason.
    pub excluded: Option<String>,
    pub tally: Tally,
}

impl RunSummary {
    /// What sets it apart from an ordinary run, if anything.
    pub fn remark(&self) -> String {
        match (&self.excluded, self.planned) {
            (Some(reason), _) => format!("excluded: {reason}"),
            _ if !self.finished => "not finished".into(),
            (_, Some(planned)) if planned as usize > self.tally.total() => "stopped early".into(),
            _ if self.reference => "reference".into(),
            _ => String::new(),
        }
    }

    /// With no results yet.
    pub fn into_document(self) -> Run {
        let Self {
            id,
            machine,
            started,
            stack,
            reference,
            finished,
            planned,
            agent,
            ..
        } = self;
        let planned = planned.map(|planned| planned as usize);
        Run {
            reference,
            finished,
            planned,
            agent,
            ..Run::new(id, machine, started, stack)
        }
    }
}

pub struct RunFilter {
    pub stack: Option<StackNo>,
    pub before: Option<DateTime<Utc>>,
    /// Whether reference results are listed too.
    pub reference: bool,
    pub limit: u32,
}

const SUMMARY: &str = "
    SELECT u.id, u.uid, m.name, u.started, u.stack, d.stack, s.reference, u.finished, u.planned,
        u.agent, u.excluded, pass, fail, hang, crash, skip, blocked
    FROM runs u JOIN machines m ON m.id = u.machine JOIN stacks s ON s.id = u.stack
    JOIN descriptions d ON d.id = u.description";

fn summary(row: &Row) -> rusqlite::Result<RunSummary> {
    let count = |index| row.get::<_, u32>(index).map(|count| count as usize);
    Ok(RunSummary {
        no: row.get(0)?,
        id: row.get(1)?,
        machine: row.get(2)?,
        started: row.get::<_, At>(3)?.0,
        stack_no: row.get(4)?,
        stack: row.get::<_, Json<_>>(5)?.0,
        reference: row.get(6)?,
        finished: row.get(7)?,
        planned: row.get(8)?,
        agent: row.get(9)?,
        excluded: row.get(10)?,
        tally: Tally {
            pass: count(11)?,
            fail: count(12)?,
            hang: count(13)?,
            crash: count(14)?,
            skip: count(15)?,
            blocked: count(16)?,
            flaky: 0,
        },
    })
}

pub(super) fn find(db: &Connection, no: RunNo) -> Result<Option<RunSummary>> {
    Ok(db
        .prepare_cached(&format!("{SUMMARY} WHERE u.id = ?"))?
        .query_one([no], summary)
        .optional()?)
}

impl Store {
    pub fn run(&self, no: RunNo) -> Result<Option<RunSummary>> {
        self.read(|db| find(db, no))
    }

    pub fn run_with_id(&self, id: &RunId) -> Result<Option<RunSummary>> {
        self.read(|db| {
            let mut by_id = db.prepare_cached(&format!("{SUMMARY} WHERE u.uid = ?"))?;
            Ok(by_id.query_one([id], summary).optional()?)
        })
    }

    /// By its id, or else by its number.
    pub fn run_named(&self, name: &str) -> Result<RunSummary> {
        let found = match (self.run_with_id(&name.into())?, name.parse()) {
            (None, Ok(no)) => self.run(no)?,
            (found, _) => found,
        };
        found.ok_or_else(|| {
            Error::Invalid(format!(
                "there is no run `{name}`; `clmatrix runs` lists them"
            ))
        })
    }

    /// The newest first.
    pub fn runs(&self, filter: &RunFilter) -> Result<Vec<RunSummary>> {
        let which = if filter.stack.is_some() {
            "u.stack = ?1"
        } else {
            "?1 IS NULL"
        };
        let sql = format!(
            "{SUMMARY} WHERE {which} AND u.started < ?2 AND s.reference <= ?3 ORDER BY u.started DESC LIMIT ?4"
        );
        let before = At(filter.before.unwrap_or(DateTime::<Utc>::MAX_UTC));
        self.read(|db| {
            Ok(db
                .prepare_cached(&sql)?
                .query_map(
                    (filter.stack, before, filter.reference, filter.limit),
                    summary,
                )?
                .try_collect()?)
        })
    }

    /// Hands over each wanted run with its stack's number, oldest first, one at a time. With
    /// `sources`, each revision's source goes with the first run that has it.
    pub fn each_run<E: From<Error>>(
        &self,
        sources: bool,
        wanted: impl Fn(&RunSummary) -> bool,
        mut take: impl FnMut(StackNo, Run) -> Result<(), E>,
    ) -> Result<(), E> {
        let numbers: Vec<RunNo> = self.read(|db| {
            let mut all = db.prepare("SELECT id FROM runs ORDER BY started, id")?;
            Result::<_>::Ok(all.query_map([], |row| row.get(0))?.try_collect()?)
        })?;
        let mut sent = HashSet::new();
        // Each run is a read of its own, so that a slow taker does not hold the log from being trimmed.
        for no in numbers {
            let found = self.read(|db| {
                let Some(summary) = find(db, no)?.filter(&wanted) else {
                    return Ok(None);
                };
                let stack = summary.stack_no;
                let excluded = summary.excluded.clone();
                let results = results::of_run(db, no)?;
                let mut run = Run {
                    results,
                    excluded,
                    ..summary.into_document()
                };
                for result in &run.results {
                    if sources && sent.insert((result.case.clone(), result.revision.clone())) {
                        run.cases
                            .extend(results::source(db, &result.case, &result.revision)?);
                    }
                }
                Result::<_>::Ok(Some((stack, run)))
            })?;
            if let Some((stack, run)) = found {
                take(stack, run)?;
            }
        }
        Ok(())
    }
}
