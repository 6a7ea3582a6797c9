//! An outcome's message, mismatch and logs, each stored once however often it repeats.

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{
    Result,
    values::{self, Json, hash},
};
use crate::model::{Outcome, Status, limits};

/// The columns that [`read`] takes, in `results` and in `attempts`.
pub const COLUMNS: &str = "status, phase, total_ns, build_ns, kernel_ns, detail";

fn logs(outcome: &Outcome) -> [&Option<String>; 5] {
    [
        &outcome.log,
        &outcome.stdout,
        &outcome.stderr,
        &outcome.kernel_log,
        &outcome.backtrace,
    ]
}

/// The row of `details`, if the outcome has anything for it.
pub fn keep(db: &Connection, outcome: &Outcome) -> Result<Option<i64>> {
    let Outcome {
        message,
        error,
        signal,
        mismatch,
        ..
    } = outcome;
    let mut texts = logs(outcome).into_iter().chain([message, error, signal]);
    if mismatch.is_none() && texts.all(Option::is_none) {
        return Ok(None);
    }
    let whole = hash(&serde_json::to_vec(&(
        message,
        error,
        signal,
        mismatch,
        logs(outcome),
    ))?);
    let mut find = db.prepare_cached("SELECT id FROM details WHERE hash = ?")?;
    if let Some(id) = find.query_one([whole], |row| row.get(0)).optional()? {
        return Ok(Some(id));
    }
    let mut ids = [None; 5];
    for (id, log) in ids.iter_mut().zip(logs(outcome)) {
        *id = log.as_deref().map(|log| keep_log(db, log)).transpose()?;
    }
    let [log, stdout, stderr, kernel_log, backtrace] = ids;
    let (message, mismatch) = (
        message.as_deref().map(limits::line),
        mismatch.as_ref().map(Json),
    );
    let values = params![
        whole, message, error, signal, mismatch, log, stdout, stderr, kernel_log, backtrace
    ];
    let mut add =
        db.prepare_cached("INSERT INTO details VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    Ok(Some(add.insert(values)?))
}

fn keep_log(db: &Connection, log: &str) -> Result<i64> {
    let text = limits::clip(log.as_bytes());
    let hash = hash(text.as_bytes());
    let mut find = db.prepare_cached("SELECT id FROM logs WHERE hash = ?")?;
    match find.query_one([hash], |row| row.get(0)).optional()? {
        Some(id) => Ok(id),
        None => {
            let packed = zstd::bulk::compress(text.as_bytes(), 0)?;
            Ok(db
                .prepare_cached("INSERT INTO logs VALUES (NULL, ?, ?)")?
                .insert((hash, packed))?)
        }
    }
}

/// From a row that starts with [`COLUMNS`].
pub fn read(db: &Connection, row: &Row) -> Result<Outcome> {
    let timed = Outcome {
        phase: row.get(1)?,
        seconds: values::seconds(row.get(2)?),
        build_seconds: values::seconds(row.get(3)?),
        kernel_seconds: values::seconds(row.get(4)?),
        ..Outcome::bare(row.get::<_, Status>(0)?)
    };
    let Some(detail) = row.get::<_, Option<i64>>(5)? else {
        return Ok(timed);
    };
    let mut query = db.prepare_cached(
        "SELECT message, error, signal, mismatch, log, stdout, stderr, kernel_log, backtrace
         FROM details WHERE id = ?",
    )?;
    let mut rows = query.query([detail])?;
    let row = rows.next()?.ok_or(super::Error::Damaged)?;
    let log = |index| {
        row.get::<_, Option<i64>>(index)?
            .map(|id| read_log(db, id))
            .transpose()
    };
    Ok(Outcome {
        message: row.get(0)?,
        error: row.get(1)?,
        signal: row.get(2)?,
        mismatch: row.get::<_, Option<Json<_>>>(3)?.map(|json| json.0),
        log: log(4)?,
        stdout: log(5)?,
        stderr: log(6)?,
        kernel_log: log(7)?,
        backtrace: log(8)?,
        ..timed
    })
}

fn read_log(db: &Connection, id: i64) -> Result<String> {
    let mut query = db.prepare_cached("SELECT text FROM logs WHERE id = ?")?;
    let packed: Vec<u8> = query.query_one([id], |row| row.get(0))?;
    Ok(String::from_utf8_lossy(&zstd::decode_all(&packed[..])?).into_owned())
}
