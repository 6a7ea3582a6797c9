//! Queries that gather something of a case from many runs: its statuses, workarounds or duration.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use rusqlite::named_params;

use super::{
    Result, Store,
    sql_types::{RowExt, Timestamp},
};
use crate::model::{CaseId, Revision, RunNo, StackNo, Status, Workaround};

/// A case's duration is the longest that it took in this many of a stack's latest runs.
const RUNS_FOR_DURATION: u32 = 3;

/// One line in the list of a case's results on a stack.
pub struct ResultRow {
    pub run: RunNo,
    pub started: DateTime<Utc>,
    pub machine: String,
    pub status: Status,
}

impl Store {
    /// Returns the case's latest results on a stack, the newest first. Runs that are excluded, or
    /// that started after `until`, are left out.
    pub fn latest_results(
        &self,
        case: &CaseId,
        stack: StackNo,
        until: DateTime<Utc>,
        limit: u32,
    ) -> Result<Vec<ResultRow>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT runs.id AS run, runs.dated, machines.name AS machine, results.status
                 FROM runs
                 CROSS JOIN results ON results.run = runs.id
                 JOIN machines ON machines.id = runs.machine
                 WHERE runs.stack = :stack AND runs.dated <= :until AND runs.excluded IS NULL
                     AND results.case_id = (SELECT id FROM cases WHERE name = :case)
                 ORDER BY runs.place DESC
                 LIMIT :limit",
            )?;
            let parameters = named_params! {
                ":stack": stack,
                ":until": Timestamp(until),
                ":case": case,
                ":limit": limit,
            };
            let results = query.query_and_then(parameters, |row| {
                Ok(ResultRow {
                    run: row.get("run")?,
                    started: row.get_time("dated")?,
                    machine: row.get("machine")?,
                    status: row.get("status")?,
                })
            })?;
            results.collect()
        })
    }

    /// Returns, for each stack, the workarounds that were last found for this revision.
    pub fn workarounds(
        &self,
        case: &CaseId,
        revision: &Revision,
    ) -> Result<HashMap<StackNo, Vec<Workaround>>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT runs.stack, workarounds.workarounds
                 FROM cases
                 JOIN workarounds ON workarounds.case_id = cases.id
                 JOIN runs ON runs.id = workarounds.run
                 JOIN results ON results.run = workarounds.run AND results.case_id = cases.id
                 JOIN revisions ON revisions.id = results.revision
                 WHERE cases.name = ? AND revisions.name = ? AND runs.excluded IS NULL
                 ORDER BY runs.place",
            )?;
            let oldest_first = query.query_and_then((case, revision), |row| {
                Ok((row.get("stack")?, row.get_json("workarounds")?))
            })?;
            // A stack's later row replaces its earlier one in the map.
            oldest_first.collect()
        })
    }

    /// Returns the most seconds that each case took in the last few runs on a stack.
    pub fn recent_durations(&self, stack: StackNo) -> Result<HashMap<CaseId, f64>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT cases.name, max(results.total_ns) / 1e9 AS seconds
                 FROM results
                 JOIN cases ON cases.id = results.case_id
                 WHERE results.total_ns IS NOT NULL AND results.run IN (
                     SELECT id FROM runs WHERE stack = ? ORDER BY place DESC LIMIT ?
                 )
                 GROUP BY cases.id",
            )?;
            let durations = query.query_and_then((stack, RUNS_FOR_DURATION), |row| {
                Ok((row.get("name")?, row.get("seconds")?))
            })?;
            durations.collect()
        })
    }
}
