//! The row of `runs` that a document belongs to.

use chrono::{SubsecRound, Utc};
use rusqlite::{Connection, params};

use super::stacks;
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
        let header = match Self::find(db, run)? {
            Some(known) => known,
            None => Self::add(db, run)?,
        };
        stacks::name_driver(db, header.stack, &run.stack)?;
        Ok(header)
    }

    fn find(db: &Connection, run: &Run) -> Result<Option<Self>> {
        let mut find = db.prepare_cached(
            "SELECT u.id, u.stack, d.stack AS description, s.reference, m.name, u.started,
                 u.excluded IS NULL AS counts, u.finished
             FROM runs u JOIN machines m ON m.id = u.machine JOIN stacks s ON s.id = u.stack
             JOIN descriptions d ON d.id = u.description WHERE uid = ?",
        )?;
        let mut rows = find.query([&run.id])?;
        let Some(row) = rows.next()? else {
            return Ok(None);
        };

        // The run's own description is compared, since its row of `stacks` may have gained conditions.
        let Json::<Stack>(described) = row.get("description")?;
        let reference: bool = row.get("reference")?;
        let machine: String = row.get("name")?;
        let At(started) = row.get("started")?;
        let same = [
            (
                "stack",
                described.agrees_with(&run.stack) && reference == run.reference,
            ),
            ("machine", machine == run.machine),
            ("start", started == run.started.trunc_subsecs(6)),
        ];
        if let Some((what, _)) = same.iter().find(|(_, same)| !same) {
            return Err(Error::Conflict(format!(
                "run {} is stored with another {what}; a new run needs a new id",
                run.id
            )));
        }
        Ok(Some(Self {
            no: row.get("id")?,
            stack: row.get("stack")?,
            counts: row.get("counts")?,
            finished: row.get("finished")?,
            is_new: false,
        }))
    }

    fn add(db: &Connection, run: &Run) -> Result<Self> {
        let stack = stacks::find_or_add(db, run)?;
        let machine = fleet::heard_from(db, &run.machine, run.started.min(Utc::now()))?;
        let description = serde_json::to_string(&run.stack)?;
        let mut describe = db.prepare_cached(
            "INSERT INTO descriptions VALUES (NULL, ?, ?) ON CONFLICT DO UPDATE SET id = id RETURNING id",
        )?;
        let description: i64 = describe
            .query_one((hash(description.as_bytes()), &description), |row| {
                row.get(0)
            })?;
        let mut add = db.prepare_cached(
            "INSERT INTO runs (uid, machine, stack, description, started, received, finished, planned, agent)
             VALUES (?, ?, ?, ?, ?, 0, 0, ?, ?)",
        )?;
        let planned = run
            .planned
            .map(|planned| u32::try_from(planned).unwrap_or(u32::MAX));
        let no = add.insert((
            &run.id,
            machine,
            stack,
            description,
            At(run.started),
            planned,
            &run.agent,
        ))?;
        Ok(Self {
            no: RunNo(no),
            stack,
            counts: true,
            finished: false,
            is_new: true,
        })
    }

    /// Counts new results in, and notes that the run has finished.
    pub fn update(&self, db: &Connection, added: Tally, finished: bool) -> Result<()> {
        if !self.is_new && added.total() == 0 && (self.finished || !finished) {
            return Ok(());
        }
        let Tally {
            pass,
            fail,
            hang,
            crash,
            skip,
            blocked,
            ..
        } = added;
        let [pass, fail, hang, crash, skip, blocked] =
            [pass, fail, hang, crash, skip, blocked].map(|count| count as i64);
        let values = params![
            self.no,
            At::now(),
            finished,
            pass,
            fail,
            hang,
            crash,
            skip,
            blocked
        ];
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
