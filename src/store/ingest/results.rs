//! Writes results into the tables `results`, `attempts` and `workarounds`.

use rusqlite::{CachedStatement, Connection, OptionalExtension, named_params};

use super::run_row::RunRow;
use crate::{
    analysis::{ResultRef, ResultSummary},
    model::{CaseResult, Outcome, Phase, RunNo, Status, limits},
    store::{
        Error, Result, details,
        revisions::RevisionRow,
        sql_types::{CaseRowId, Json, RevisionRowId, to_nanoseconds},
        statements::{BulkStatement, column_indexes},
    },
};

const INSERT_RESULT: &str = "
    INSERT OR IGNORE INTO results (
        run, case_id, revision, flake, lockup,
        status, phase, total_ns, build_ns, kernel_ns, detail
    ) VALUES (
        :run, :case_id, :revision, :flake, :lockup,
        :status, :phase, :total_ns, :build_ns, :kernel_ns, :detail
    )";

const INSERT_ATTEMPT: &str = "
    INSERT INTO attempts (
        run, case_id, number, fresh, status, phase, total_ns, build_ns, kernel_ns, detail
    ) VALUES (
        :run, :case_id, :number, :fresh, :status, :phase, :total_ns, :build_ns, :kernel_ns, :detail
    )";

const SELECT_STORED: &str = "
    SELECT results.revision, results.status, results.phase, details.message
    FROM results
    LEFT JOIN details ON details.id = results.detail
    WHERE results.run = ? AND results.case_id = ?";

column_indexes! {
    struct StoredColumns { revision, status, phase, message }
}

/// Holds the statements that an ingest needs for every result.
pub struct ResultWriter<'db> {
    db: &'db Connection,
    insert_result: BulkStatement<'db>,
    insert_attempt: BulkStatement<'db>,
    select_stored: CachedStatement<'db>,
    stored_columns: StoredColumns,
}

impl<'db> ResultWriter<'db> {
    pub fn new(db: &'db Connection) -> Result<Self> {
        let select_stored = db.prepare_cached(SELECT_STORED)?;
        Ok(Self {
            db,
            insert_result: BulkStatement::prepare(db, INSERT_RESULT)?,
            insert_attempt: BulkStatement::prepare(db, INSERT_ATTEMPT)?,
            stored_columns: StoredColumns::of(&select_stored)?,
            select_stored,
        })
    }

    /// Stores a result and returns what its cell needs of it, or `None` if the run has it already.
    /// Fails if the run has a different result for the case.
    pub fn insert_if_new(
        &mut self,
        run: &RunRow,
        revision: &RevisionRow,
        result: &CaseResult,
    ) -> Result<Option<ResultSummary>> {
        // A new run has no results yet, so it is spared the search.
        if !run.is_new && self.is_stored(run, revision, result)? {
            return Ok(None);
        }

        let summary = summarize(run, result);
        let outcome = &result.outcome;
        let inserted = self.insert_result.execute(named_params! {
            ":run": run.number,
            ":case_id": revision.case_row_id,
            ":revision": revision.id,
            ":flake": summary.is_flake,
            ":lockup": summary.lockup,
            ":status": outcome.status,
            ":phase": outcome.phase,
            ":total_ns": to_nanoseconds(outcome.seconds),
            ":build_ns": summary.build_ns,
            ":kernel_ns": summary.kernel_ns,
            ":detail": details::find_or_insert(self.db, outcome)?,
        })?;
        if inserted == 0 {
            // The run's first document lists the case twice, which is an error if the two differ.
            self.is_stored(run, revision, result)?;
            return Ok(None);
        }

        self.insert_attempts(run.number, revision.case_row_id, result)?;
        self.insert_workarounds(run.number, revision.case_row_id, result)?;
        Ok(Some(summary))
    }

    /// Returns whether the run has this result. Fails if it has a different one for the case.
    fn is_stored(
        &mut self,
        run: &RunRow,
        revision: &RevisionRow,
        result: &CaseResult,
    ) -> Result<bool> {
        let Some(stored) = self.load_stored(run.number, revision.case_row_id)? else {
            return Ok(false);
        };
        match stored.contradicted_field(revision.id, &result.outcome) {
            None => Ok(true),
            Some(field) => Err(Error::Conflict(format!(
                "run {} already has a result for {} with another {field}; \
                 results are never rewritten",
                run.id, result.case
            ))),
        }
    }

    fn load_stored(&mut self, run: RunNo, case: CaseRowId) -> Result<Option<StoredResult>> {
        let column = &self.stored_columns;
        let stored = self.select_stored.query_one((run, case), |row| {
            Ok(StoredResult {
                revision: row.get(column.revision)?,
                status: row.get(column.status)?,
                phase: row.get(column.phase)?,
                message: row.get(column.message)?,
            })
        });
        Ok(stored.optional()?)
    }

    fn insert_attempts(&mut self, run: RunNo, case: CaseRowId, result: &CaseResult) -> Result<()> {
        for (number, attempt) in result.attempts.iter().enumerate() {
            let outcome = &attempt.outcome;
            self.insert_attempt.execute(named_params! {
                ":run": run,
                ":case_id": case,
                ":number": number as i64,
                ":fresh": attempt.fresh,
                ":status": outcome.status,
                ":phase": outcome.phase,
                ":total_ns": to_nanoseconds(outcome.seconds),
                ":build_ns": to_nanoseconds(outcome.build_seconds),
                ":kernel_ns": to_nanoseconds(outcome.kernel_seconds),
                ":detail": details::find_or_insert(self.db, outcome)?,
            })?;
        }
        Ok(())
    }

    fn insert_workarounds(&self, run: RunNo, case: CaseRowId, result: &CaseResult) -> Result<()> {
        if result.workarounds.is_empty() {
            return Ok(());
        }
        let mut insert = self.db.prepare_cached(
            "INSERT INTO workarounds (run, case_id, workarounds) VALUES (?, ?, ?)",
        )?;
        insert.execute((run, case, Json(&result.workarounds)))?;
        Ok(())
    }
}

fn summarize(run: &RunRow, result: &CaseResult) -> ResultSummary {
    let outcome = &result.outcome;
    ResultSummary {
        result: ResultRef {
            at: run.place,
            run: run.number,
            status: outcome.status,
        },
        is_flake: result.is_flake(),
        lockup: result.lockup,
        build_ns: to_nanoseconds(outcome.build_seconds),
        kernel_ns: to_nanoseconds(outcome.kernel_seconds),
    }
}

/// The fields of a stored result with which a repeat of it must agree.
struct StoredResult {
    revision: RevisionRowId,
    status: Status,
    phase: Option<Phase>,
    message: Option<String>,
}

impl StoredResult {
    /// Names the first field in which a repeat differs. It may leave out the phase and the message.
    fn contradicted_field(
        &self,
        revision: RevisionRowId,
        repeat: &Outcome,
    ) -> Option<&'static str> {
        if revision != self.revision {
            return Some("revision");
        }
        if repeat.status != self.status {
            return Some("status");
        }
        if repeat.phase.is_some() && repeat.phase != self.phase {
            return Some("phase");
        }
        let message = repeat.message.as_deref().map(limits::clip_message);
        if message.is_some() && message != self.message {
            return Some("message");
        }
        None
    }
}
