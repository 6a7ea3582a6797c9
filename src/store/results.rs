//! Single results with their evidence, and what else is kept of a case.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use itertools::Itertools;
use rusqlite::{Connection, OptionalExtension, Params};

use super::{
    Result, Store, evidence,
    values::{At, Json},
};
use crate::model::{
    Attempt, CaseId, CaseResult, CaseSource, Revision, RunNo, Stack, StackNo, Status, Workaround,
};

/// One line of a case's list of runs.
pub struct ResultRow {
    pub run: RunNo,
    pub started: DateTime<Utc>,
    pub machine: String,
    pub status: Status,
}

fn select(db: &Connection, which: &str, values: impl Params) -> Result<Vec<CaseResult>> {
    let columns = evidence::COLUMNS;
    let mut results = db.prepare_cached(&format!(
        "SELECT {columns}, c.name, v.name, lockup, w.workarounds, r.run, r.case_id,
             EXISTS (SELECT 1 FROM attempts a WHERE a.run = r.run AND a.case_id = r.case_id)
         FROM results r JOIN cases c ON c.id = r.case_id JOIN revisions v ON v.id = r.revision
         LEFT JOIN workarounds w ON w.run = r.run AND w.case_id = r.case_id
         WHERE {which} ORDER BY c.name"
    ))?;
    let mut attempts = db.prepare_cached(&format!(
        "SELECT {columns}, fresh FROM attempts WHERE run = ? AND case_id = ? ORDER BY number"
    ))?;
    let results = results.query_and_then(values, |row| {
        let mut result = CaseResult::new(row.get(6)?, row.get(7)?, evidence::read(db, row)?);
        result.lockup = row.get(8)?;
        result.workarounds = row
            .get::<_, Option<Json<_>>>(9)?
            .map_or_else(Vec::new, |json| json.0);
        if row.get(12)? {
            let key: (i64, i64) = (row.get(10)?, row.get(11)?);
            let earlier = attempts.query_and_then(key, |row| {
                Result::<_>::Ok(Attempt {
                    fresh: row.get(6)?,
                    outcome: evidence::read(db, row)?,
                })
            })?;
            result.attempts = earlier.try_collect()?;
        }
        Ok(result)
    })?;
    results.collect()
}

pub fn of_run(db: &Connection, run: RunNo) -> Result<Vec<CaseResult>> {
    select(db, "r.run = ?", [run])
}

pub fn source(db: &Connection, case: &CaseId, revision: &Revision) -> Result<Option<CaseSource>> {
    let mut query = db.prepare_cached(
        "SELECT source FROM sources s JOIN revisions r ON r.id = s.revision
         JOIN cases c ON c.id = r.case_id WHERE c.name = ? AND r.name = ?",
    )?;
    let packed: Option<Vec<u8>> = query
        .query_one((case, revision), |row| row.get(0))
        .optional()?;
    packed
        .map(|packed| Ok(serde_json::from_slice(&zstd::decode_all(&packed[..])?)?))
        .transpose()
}

impl Store {
    pub fn result(&self, run: RunNo, case: &CaseId) -> Result<Option<CaseResult>> {
        self.read(|db| Ok(select(db, "r.run = ? AND c.name = ?", (run, case))?.pop()))
    }

    pub fn results(&self, run: RunNo) -> Result<Vec<CaseResult>> {
        self.read(|db| of_run(db, run))
    }

    pub fn source(&self, case: &CaseId, revision: &Revision) -> Result<Option<CaseSource>> {
        self.read(|db| source(db, case, revision))
    }

    /// The case's latest results on a stack up to a moment, the newest first.
    pub fn sightings(
        &self,
        case: &CaseId,
        stack: StackNo,
        until: DateTime<Utc>,
        limit: u32,
    ) -> Result<Vec<ResultRow>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT u.id, u.started, m.name, r.status
                 FROM runs u CROSS JOIN results r ON r.run = u.id JOIN machines m ON m.id = u.machine
                 WHERE u.stack = ? AND u.started <= ? AND u.excluded IS NULL
                     AND r.case_id = (SELECT id FROM cases WHERE name = ?)
                 ORDER BY u.started DESC LIMIT ?",
            )?;
            let sightings = query.query_map((stack, At(until), case, limit), |row| {
                let (run, At(started), machine, status) = row.try_into()?;
                Ok(ResultRow { run, started, machine, status })
            })?;
            Ok(sightings.try_collect()?)
        })
    }

    /// For each stack, those that were found last.
    pub fn workarounds(
        &self,
        case: &CaseId,
        revision: &Revision,
    ) -> Result<HashMap<StackNo, Vec<Workaround>>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT u.stack, w.workarounds FROM cases c JOIN workarounds w ON w.case_id = c.id
                 JOIN runs u ON u.id = w.run JOIN results r ON r.run = w.run AND r.case_id = c.id
                 JOIN revisions v ON v.id = r.revision
                 WHERE c.name = ? AND v.name = ? AND u.excluded IS NULL ORDER BY u.started",
            )?;
            let found = query.query_map((case, revision), |row| {
                Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0))
            })?;
            Ok(found.try_collect()?)
        })
    }

    /// The stack's number, if one of the user's own runs has been on it.
    pub fn stack_no(&self, stack: &Stack) -> Result<Option<StackNo>> {
        self.read(|db| {
            let mut query =
                db.prepare_cached("SELECT id FROM stacks WHERE stack = ? AND NOT reference")?;
            Ok(query
                .query_one([Json(stack.essentials())], |row| row.get(0))
                .optional()?)
        })
    }

    /// How long each case took in the last few runs on a stack.
    pub fn durations(&self, stack: StackNo) -> Result<HashMap<CaseId, f64>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT c.name, max(total_ns) / 1e9 FROM results r JOIN cases c ON c.id = r.case_id
                 WHERE total_ns IS NOT NULL
                     AND run IN (SELECT id FROM runs WHERE stack = ? ORDER BY started DESC LIMIT 3)
                 GROUP BY c.id",
            )?;
            Ok(query
                .query_map([stack], |row| row.try_into())?
                .try_collect()?)
        })
    }
}
