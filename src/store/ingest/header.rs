//! The row of `runs` that a document belongs to.

use chrono::{SubsecRound, Utc};
use rusqlite::{Connection, OptionalExtension, params};

use crate::{
    analysis::Tally,
    model::{Run, RunNo, Stack, StackNo},
    store::{
        Error, Result, fleet, generation,
        values::{At, Json, hash},
    },
};

pub struct Header {
    pub no: RunNo,
    pub stack: StackNo,
    pub counts: bool,
    pub finished: bool,
    pub is_new: bool,
}

impl Header {
    /// Finds it or adds it. A document that contradicts it is refused.
    pub fn of(db: &Connection, run: &Run) -> Result<Self> {
        let stack = stack_no(db, &run.stack, run.reference)?;
        let mut find = db.prepare_cached(
            "SELECT u.id, u.stack, m.name, u.started, u.excluded IS NULL, u.finished
             FROM runs u JOIN machines m ON m.id = u.machine WHERE uid = ?",
        )?;
        let known =
            find.query_one([&run.id], |row| <(_, StackNo, String, At, _, _)>::try_from(row));
        if let Some((no, its_stack, machine, At(started), counts, finished)) = known.optional()? {
            let same = [
                ("stack", its_stack == stack),
                ("machine", machine == run.machine),
                ("start", started == run.started.trunc_subsecs(6)),
            ];
            return match same.iter().find(|(_, same)| !same) {
                Some((what, _)) => Err(Error::Conflict(format!(
                    "run {} is stored with another {what}; a new run needs a new id",
                    run.id
                ))),
                None => Ok(Self { no, stack, counts, finished, is_new: false }),
            };
        }
        let machine = fleet::heard_from(db, &run.machine, run.started.min(Utc::now()))?;
        let description = serde_json::to_string(&run.stack)?;
        let mut describe = db.prepare_cached(
            "INSERT INTO descriptions VALUES (NULL, ?, ?) ON CONFLICT DO UPDATE SET id = id RETURNING id",
        )?;
        let description: i64 =
            describe.query_one((hash(description.as_bytes()), &description), |row| row.get(0))?;
        let mut add = db.prepare_cached(
            "INSERT INTO runs (uid, machine, stack, description, started, received, finished, planned, agent)
             VALUES (?, ?, ?, ?, ?, 0, 0, ?, ?)",
        )?;
        let planned = run.planned.map(|planned| u32::try_from(planned).unwrap_or(u32::MAX));
        let no = add.insert((
            &run.id,
            machine,
            stack,
            description,
            At(run.started),
            planned,
            &run.agent,
        ))?;
        Ok(Self { no: RunNo(no), stack, counts: true, finished: false, is_new: true })
    }

    /// Counts new results in, and notes that the run has finished.
    pub fn update(&self, db: &Connection, added: Tally, finished: bool) -> Result<()> {
        if !self.is_new && added.total() == 0 && (self.finished || !finished) {
            return Ok(());
        }
        let Tally { pass, fail, hang, crash, skip, blocked, .. } = added;
        let [pass, fail, hang, crash, skip, blocked] =
            [pass, fail, hang, crash, skip, blocked].map(|count| count as i64);
        let values = params![self.no, At::now(), finished, pass, fail, hang, crash, skip, blocked];
        let mut update = db.prepare_cached(
            "UPDATE runs SET received = ?2, finished = finished OR ?3, pass = pass + ?4,
                 fail = fail + ?5, hang = hang + ?6, crash = crash + ?7, skip = skip + ?8,
                 blocked = blocked + ?9
             WHERE id = ?1",
        )?;
        update.execute(values)?;
        generation::touch(db, self.stack)
    }
}

fn stack_no(db: &Connection, stack: &Stack, reference: bool) -> Result<StackNo> {
    let mut upsert = db.prepare_cached(
        "INSERT INTO stacks VALUES (NULL, ?1, ?2, ?3, 0)
         ON CONFLICT DO UPDATE SET driver_name = coalesce(?3, driver_name) RETURNING id",
    )?;
    Ok(upsert
        .query_one((Json(stack.essentials()), reference, &stack.driver_name), |row| row.get(0))?)
}
