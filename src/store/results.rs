//! Reads whole results: each with its details, its earlier attempts and its workarounds.

use rusqlite::{Connection, Params, Row};

use super::{
    Result, Store,
    details::DetailsReader,
    sql_types::{CaseRowId, RowExt, to_seconds},
    statements::column_indexes,
};
use crate::model::{Attempt, CaseId, CaseResult, Outcome, RunNo};

impl Store {
    pub fn result(&self, run: RunNo, case: &CaseId) -> Result<Option<CaseResult>> {
        let condition = "results.run = ? AND cases.name = ?";
        let mut results = self.read(|db| select(db, condition, (run, case)))?;
        Ok(results.pop())
    }

    /// Returns all results of a run, ordered by case.
    pub fn results(&self, run: RunNo) -> Result<Vec<CaseResult>> {
        self.read(|db| load_for_run(db, run))
    }
}

pub fn load_for_run(db: &Connection, run: RunNo) -> Result<Vec<CaseResult>> {
    select(db, "results.run = ?", [run])
}

column_indexes! {
    struct ResultColumns { run, case_id, case_name, revision, lockup, workarounds, has_attempts }
}

// `results` and `attempts` both have these columns.
column_indexes! {
    struct OutcomeColumns { status, phase, total_ns, build_ns, kernel_ns, detail }
}

fn select(db: &Connection, condition: &str, parameters: impl Params) -> Result<Vec<CaseResult>> {
    let mut query = db.prepare_cached(&format!(
        "SELECT results.run, results.case_id, cases.name AS case_name, revisions.name AS revision,
             status, phase, total_ns, build_ns, kernel_ns, detail,
             results.lockup, workarounds.workarounds,
             EXISTS (
                 SELECT 1 FROM attempts
                 WHERE attempts.run = results.run AND attempts.case_id = results.case_id
             ) AS has_attempts
         FROM results
         JOIN cases ON cases.id = results.case_id
         JOIN revisions ON revisions.id = results.revision
         LEFT JOIN workarounds
             ON workarounds.run = results.run AND workarounds.case_id = results.case_id
         WHERE {condition}
         ORDER BY cases.name"
    ))?;
    let column = ResultColumns::of(&query)?;
    let outcome_columns = OutcomeColumns::of(&query)?;
    let mut details = DetailsReader::new(db)?;

    let results = query.query_and_then(parameters, |row| {
        let has_attempts: bool = row.get(column.has_attempts)?;
        let attempts = if has_attempts {
            load_attempts(
                db,
                row.get(column.run)?,
                row.get(column.case_id)?,
                &mut details,
            )?
        } else {
            Vec::new()
        };

        Ok(CaseResult {
            case: row.get(column.case_name)?,
            revision: row.get(column.revision)?,
            outcome: read_outcome(row, &outcome_columns, &mut details)?,
            attempts,
            lockup: row.get(column.lockup)?,
            workarounds: row
                .get_optional_json(column.workarounds)?
                .unwrap_or_default(),
        })
    })?;
    results.collect()
}

/// Loads the attempts before a result's last one, oldest first.
fn load_attempts(
    db: &Connection,
    run: RunNo,
    case: CaseRowId,
    details: &mut DetailsReader,
) -> Result<Vec<Attempt>> {
    let mut query = db.prepare_cached(
        "SELECT fresh, status, phase, total_ns, build_ns, kernel_ns, detail
         FROM attempts
         WHERE run = ? AND case_id = ?
         ORDER BY number",
    )?;
    let outcome_columns = OutcomeColumns::of(&query)?;

    let attempts = query.query_and_then((run, case), |row| {
        Ok(Attempt {
            fresh: row.get("fresh")?,
            outcome: read_outcome(row, &outcome_columns, details)?,
        })
    })?;
    attempts.collect()
}

fn read_outcome(
    row: &Row,
    column: &OutcomeColumns,
    details: &mut DetailsReader,
) -> Result<Outcome> {
    let mut outcome = Outcome {
        phase: row.get(column.phase)?,
        seconds: to_seconds(row.get(column.total_ns)?),
        build_seconds: to_seconds(row.get(column.build_ns)?),
        kernel_seconds: to_seconds(row.get(column.kernel_ns)?),
        ..Outcome::from_status(row.get(column.status)?)
    };
    if let Some(details_id) = row.get(column.detail)? {
        details.fill_in(&mut outcome, details_id)?;
    }
    Ok(outcome)
}
