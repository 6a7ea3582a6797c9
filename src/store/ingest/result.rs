//! One result into `results`, `attempts` and `workarounds`.

use chrono::SubsecRound;
use rusqlite::{Connection, OptionalExtension};

use super::header::Header;
use crate::{
    analysis::{ResultRef, ResultSummary},
    model::{CaseResult, Phase, Run, RunNo, Status, limits},
    store::{
        Error, Result,
        cells::Named,
        evidence,
        values::{Json, nanoseconds},
    },
};

/// What its cell takes from it, if it is new.
pub fn add(
    db: &Connection,
    run: &Run,
    header: &Header,
    named: &Named,
    result: &CaseResult,
) -> Result<Option<ResultSummary>> {
    let outcome = &result.outcome;
    let key = (header.no, named.case_id);
    if !header.is_new && is_stored(db, run, key, named.id, result)? {
        return Ok(None);
    }
    let observation = ResultSummary {
        result: ResultRef {
            at: run.started.trunc_subsecs(6),
            run: header.no,
            status: outcome.status,
        },
        flake: result.is_flake(),
        lockup: result.lockup,
        build_ns: nanoseconds(outcome.build_seconds),
        kernel_ns: nanoseconds(outcome.kernel_seconds),
    };
    let ResultSummary {
        flake,
        lockup,
        build_ns,
        kernel_ns,
        ..
    } = observation;
    let (total_ns, detail) = (nanoseconds(outcome.seconds), evidence::keep(db, outcome)?);
    let (status, phase) = (outcome.status, outcome.phase);
    let values = (
        key.0, key.1, named.id, flake, lockup, status, phase, total_ns, build_ns, kernel_ns, detail,
    );
    let mut add = db
        .prepare_cached("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    if add.execute(values)? == 0 {
        return is_stored(db, run, key, named.id, result).map(|_| None);
    }
    keep_extras(db, key, result)?;
    Ok(Some(observation))
}

/// Whether the run has this result. That it has another for the case is an error.
fn is_stored(
    db: &Connection,
    run: &Run,
    key: (RunNo, i64),
    revision: i64,
    result: &CaseResult,
) -> Result<bool> {
    let mut find = db.prepare_cached(
        "SELECT revision, status, phase, message FROM results r LEFT JOIN details d ON d.id = r.detail
         WHERE run = ? AND case_id = ?",
    )?;
    let stored = find.query_one(key, |row| {
        <(i64, Status, Option<Phase>, Option<String>)>::try_from(row)
    });
    let Some(stored) = stored.optional()? else {
        return Ok(false);
    };
    let outcome = &result.outcome;
    let agrees = [
        ("revision", stored.0 == revision),
        ("status", stored.1 == outcome.status),
        (
            "phase",
            outcome.phase.is_none_or(|phase| stored.2 == Some(phase)),
        ),
        (
            "message",
            outcome
                .message
                .as_deref()
                .is_none_or(|it| stored.3 == Some(limits::line(it))),
        ),
    ];
    match agrees.iter().find(|(_, agrees)| !agrees) {
        Some((what, _)) => Err(Error::Conflict(format!(
            "run {} already has a result for {} with another {what}; results are never rewritten",
            run.id, result.case
        ))),
        None => Ok(true),
    }
}

fn keep_extras(db: &Connection, (run, case): (RunNo, i64), result: &CaseResult) -> Result<()> {
    for (number, attempt) in (0_u32..).zip(&result.attempts) {
        let outcome = &attempt.outcome;
        let [total, build, kernel] = [
            outcome.seconds,
            outcome.build_seconds,
            outcome.kernel_seconds,
        ]
        .map(nanoseconds);
        let (status, phase, detail) = (outcome.status, outcome.phase, evidence::keep(db, outcome)?);
        db.prepare_cached("INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute((
                run,
                case,
                number,
                attempt.fresh,
                status,
                phase,
                total,
                build,
                kernel,
                detail,
            ))?;
    }
    if !result.workarounds.is_empty() {
        db.prepare_cached("INSERT INTO workarounds VALUES (?, ?, ?)")?
            .execute((run, case, Json(&result.workarounds)))?;
    }
    Ok(())
}
