//! The table `details`, which holds an outcome's message, error, mismatch and logs.
//!
//! A failure usually repeats word for word in every run, so equal details share one row.

use rusqlite::{CachedStatement, Connection, OptionalExtension, named_params};

use super::{
    Error, Result, logs,
    sql_types::{Json, RowExt, content_hash},
    statements::column_indexes,
};
use crate::model::{Outcome, limits};

/// Returns the row id of the outcome's details, or `None` if it has only a status, a phase and
/// times.
pub fn find_or_insert(db: &Connection, outcome: &Outcome) -> Result<Option<i64>> {
    if !has_details(outcome) {
        return Ok(None);
    }
    let hash = hash_details(outcome)?;

    let mut query = db.prepare_cached("SELECT id FROM details WHERE hash = ?")?;
    if let Some(id) = query.query_one([hash], |row| row.get("id")).optional()? {
        return Ok(Some(id));
    }

    let mut insert = db.prepare_cached(
        "INSERT INTO details (
             hash, message, error, signal, mismatch, log, stdout, stderr, kernel_log, backtrace,
             activity
         ) VALUES (
             :hash, :message, :error, :signal, :mismatch,
             :log, :stdout, :stderr, :kernel_log, :backtrace, :activity
         )",
    )?;
    let id = insert.insert(named_params! {
        ":hash": hash,
        ":message": outcome.message.as_deref().map(limits::clip_message),
        ":error": outcome.error,
        ":signal": outcome.signal,
        ":mismatch": outcome.mismatch.as_ref().map(Json),
        ":log": logs::find_or_insert(db, outcome.log.as_deref())?,
        ":stdout": logs::find_or_insert(db, outcome.stdout.as_deref())?,
        ":stderr": logs::find_or_insert(db, outcome.stderr.as_deref())?,
        ":kernel_log": logs::find_or_insert(db, outcome.kernel_log.as_deref())?,
        ":backtrace": logs::find_or_insert(db, outcome.backtrace.as_deref())?,
        ":activity": outcome.activity.as_ref().map(Json),
    })?;
    Ok(Some(id))
}

fn has_details(outcome: &Outcome) -> bool {
    outcome.message.is_some()
        || outcome.error.is_some()
        || outcome.signal.is_some()
        || outcome.mismatch.is_some()
        || outcome.activity.is_some()
        || all_logs(outcome).iter().any(|log| log.is_some())
}

/// The hashes are stored, so the order and the nesting of these values must not change.
fn hash_details(outcome: &Outcome) -> Result<[u8; 16]> {
    let details = (
        &outcome.message,
        &outcome.error,
        &outcome.signal,
        &outcome.mismatch,
        all_logs(outcome),
    );
    let mut json = serde_json::to_vec(&details)?;
    if let Some(activity) = &outcome.activity {
        serde_json::to_writer(&mut json, activity)?;
    }
    Ok(content_hash(&json))
}

fn all_logs(outcome: &Outcome) -> [&Option<String>; 5] {
    [
        &outcome.log,
        &outcome.stdout,
        &outcome.stderr,
        &outcome.kernel_log,
        &outcome.backtrace,
    ]
}

column_indexes! {
    struct DetailColumns {
        message, error, signal, mismatch, log, stdout, stderr, kernel_log, backtrace, activity,
    }
}

/// Loads the details of many outcomes with one prepared query.
pub struct DetailsReader<'db> {
    db: &'db Connection,
    query: CachedStatement<'db>,
    columns: DetailColumns,
}

impl<'db> DetailsReader<'db> {
    pub fn new(db: &'db Connection) -> Result<Self> {
        let query = db.prepare_cached(
            "SELECT message, error, signal, mismatch, log, stdout, stderr, kernel_log, backtrace,
                    activity
             FROM details
             WHERE id = ?",
        )?;
        let columns = DetailColumns::of(&query)?;
        Ok(Self { db, query, columns })
    }

    /// Copies the details with this row id into `outcome`.
    pub fn fill_in(&mut self, outcome: &mut Outcome, id: i64) -> Result<()> {
        let mut rows = self.query.query([id])?;
        let row = rows.next()?.ok_or(Error::Damaged)?;
        let column = &self.columns;

        outcome.message = row.get(column.message)?;
        outcome.error = row.get(column.error)?;
        outcome.signal = row.get(column.signal)?;
        outcome.mismatch = row.get_optional_json(column.mismatch)?;
        outcome.activity = row.get_optional_json(column.activity)?;
        outcome.log = logs::load(self.db, row.get(column.log)?)?;
        outcome.stdout = logs::load(self.db, row.get(column.stdout)?)?;
        outcome.stderr = logs::load(self.db, row.get(column.stderr)?)?;
        outcome.kernel_log = logs::load(self.db, row.get(column.kernel_log)?)?;
        outcome.backtrace = logs::load(self.db, row.get(column.backtrace)?)?;
        Ok(())
    }
}
