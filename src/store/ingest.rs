//! The one way in for local runs, uploads and imports.

use std::{
    borrow::Borrow,
    collections::{BTreeSet, HashMap, hash_map::Entry},
};

use chrono::{DateTime, SubsecRound, Utc};
use rusqlite::{Connection, OptionalExtension, params};

use super::{
    Error, Result, Store,
    cells::{self, Cells, Named, Names},
    evidence, fleet,
    values::{At, Json, hash, nanoseconds},
};
use crate::{
    analysis::{Observation, Seen, Tally},
    model::{
        CaseId, CaseResult, CaseSource, Phase, Revision, Run, RunNo, Stack, StackNo, Status, limits,
    },
};

/// The cells of this many stacks are held before they are written, which bounds an import's memory.
const HELD_STACKS: usize = 128;

#[derive(Debug, Default)]
pub struct Taken {
    pub documents: usize,
    pub new_runs: usize,
    pub new_results: usize,
    /// Of the last document.
    pub place: Option<(RunNo, StackNo)>,
}

impl Store {
    pub fn ingest(&self, run: &Run) -> Result<Taken> {
        self.ingest_all([Ok(run)])
    }

    /// One transaction: an error, the source's too, stores nothing. Twice is the same as once.
    pub fn ingest_all<E: From<Error>>(
        &self,
        runs: impl IntoIterator<Item = Result<impl Borrow<Run>, E>>,
    ) -> Result<Taken, E> {
        self.write(|db| {
            let mut batch = Batch::new(db);
            for run in runs {
                batch.take(run?.borrow())?;
            }
            batch.flush()?;
            Ok(batch.taken)
        })
    }
}

struct Batch<'a> {
    db: &'a Connection,
    revisions: HashMap<(CaseId, Revision), Named>,
    names: Names,
    held: HashMap<StackNo, Held>,
    taken: Taken,
}

struct Held {
    cells: Cells,
    /// Rows of `revisions`.
    changed: BTreeSet<i64>,
    /// Rows of `cases` whose results came out of order.
    disordered: BTreeSet<i64>,
}

/// A row of `runs`.
struct Header {
    no: RunNo,
    stack: StackNo,
    counts: bool,
    finished: bool,
    is_new: bool,
}

impl<'a> Batch<'a> {
    fn new(db: &'a Connection) -> Self {
        let (revisions, names, held, taken) = Default::default();
        Self { db, revisions, names, held, taken }
    }

    fn take(&mut self, run: &Run) -> Result<()> {
        run.check().map_err(|why| {
            Error::Invalid(format!("run {}: {why}", limits::name(run.id.as_str())))
        })?;
        let header = self.header(run)?;
        for source in &run.cases {
            self.source(source, run.started)?;
        }
        let mut added = Tally::default();
        for result in &run.results {
            if self.result(run, &header, result)? {
                added.count(result.outcome.status);
            }
        }
        if header.is_new || added.total() > 0 || run.finished && !header.finished {
            let Tally { pass, fail, hang, crash, skip, blocked, .. } = added;
            let [pass, fail, hang, crash, skip, blocked] =
                [pass, fail, hang, crash, skip, blocked].map(|count| count as i64);
            let values =
                params![header.no, At::now(), run.finished, pass, fail, hang, crash, skip, blocked];
            let mut update = self.db.prepare_cached(
                "UPDATE runs SET received = ?2, finished = finished OR ?3, pass = pass + ?4,
                     fail = fail + ?5, hang = hang + ?6, crash = crash + ?7, skip = skip + ?8,
                     blocked = blocked + ?9
                 WHERE id = ?1",
            )?;
            update.execute(values)?;
            cells::touch(self.db, header.stack)?;
        }
        self.taken.documents += 1;
        self.taken.new_runs += usize::from(header.is_new);
        self.taken.new_results += added.total();
        self.taken.place = Some((header.no, header.stack));
        if self.held.len() >= HELD_STACKS { self.flush() } else { Ok(()) }
    }

    fn header(&self, run: &Run) -> Result<Header> {
        let db = self.db;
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
                None => Ok(Header { no, stack, counts, finished, is_new: false }),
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
        Ok(Header { no: RunNo(no), stack, counts: true, finished: false, is_new: true })
    }

    fn named(&mut self, case: &CaseId, revision: &Revision) -> Result<Named> {
        let slot = match self.revisions.entry((case.clone(), revision.clone())) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(slot) => slot,
        };
        let db = self.db;
        let mut find = db.prepare_cached(
            "SELECT c.id, r.id FROM cases c LEFT JOIN revisions r ON r.case_id = c.id AND r.name = ?2
             WHERE c.name = ?1",
        )?;
        let found: Option<(i64, Option<i64>)> =
            find.query_one((case, revision), |row| row.try_into()).optional()?;
        let add_case = || db.prepare_cached("INSERT INTO cases VALUES (NULL, ?)")?.insert([case]);
        let case_id = found.map_or_else(add_case, |found| Ok(found.0))?;
        let add = || {
            db.prepare_cached("INSERT INTO revisions VALUES (NULL, ?, ?)")?
                .insert((case_id, revision))
        };
        let id = found.and_then(|found| found.1).map_or_else(add, Ok)?;
        Ok(slot
            .insert(Named { id, case_id, case: case.clone(), revision: revision.clone() })
            .clone())
    }

    /// A revision's prose may change, so the source of the latest run is kept.
    fn source(&mut self, source: &CaseSource, started: DateTime<Utc>) -> Result<()> {
        let revision = self.named(&source.case, &source.revision)?.id;
        let whole = serde_json::to_vec(source)?;
        let mut is_current = self.db.prepare_cached(
            "SELECT 1 FROM sources WHERE revision = ? AND (hash = ? OR started > ?)",
        )?;
        if is_current.exists((revision, hash(&whole), At(started)))? {
            return Ok(());
        }
        let values = (
            revision,
            At(started),
            hash(&whole),
            Json(&source.info),
            zstd::bulk::compress(&whole, 0)?,
        );
        self.db.prepare_cached("REPLACE INTO sources VALUES (?, ?, ?, ?, ?)")?.execute(values)?;
        cells::touch_catalog(self.db)
    }

    /// Whether it is new.
    fn result(&mut self, run: &Run, header: &Header, result: &CaseResult) -> Result<bool> {
        let (db, named, outcome) =
            (self.db, self.named(&result.case, &result.revision)?, &result.outcome);
        let key = (header.no, named.case_id);
        if !header.is_new && is_stored(db, run, key, named.id, result)? {
            return Ok(false);
        }
        let observation = Observation {
            seen: Seen { at: run.started.trunc_subsecs(6), run: header.no, status: outcome.status },
            flake: result.is_flake(),
            lockup: result.lockup,
            build_ns: nanoseconds(outcome.build_seconds),
            kernel_ns: nanoseconds(outcome.kernel_seconds),
        };
        let Observation { flake, lockup, build_ns, kernel_ns, .. } = observation;
        let (total_ns, detail) = (nanoseconds(outcome.seconds), evidence::keep(db, outcome)?);
        let (status, phase) = (outcome.status, outcome.phase);
        let values = (
            key.0, key.1, named.id, flake, lockup, status, phase, total_ns, build_ns, kernel_ns,
            detail,
        );
        let mut add = db.prepare_cached(
            "INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        if add.execute(values)? == 0 {
            return is_stored(db, run, key, named.id, result).map(|_| false);
        }
        keep_extras(db, key, result)?;
        if header.counts {
            let held = match self.held.entry(header.stack) {
                Entry::Occupied(held) => held.into_mut(),
                Entry::Vacant(slot) => {
                    let cells = cells::load(db, &mut self.names, header.stack)?;
                    slot.insert(Held {
                        cells,
                        changed: BTreeSet::new(),
                        disordered: BTreeSet::new(),
                    })
                }
            };
            held.changed.insert(named.id);
            if !cells::add(&mut held.cells, &named, observation) {
                held.disordered.insert(named.case_id);
            }
        }
        Ok(true)
    }

    fn flush(&mut self) -> Result<()> {
        for (stack, mut held) in self.held.drain() {
            for case in held.disordered {
                let forever = DateTime::<Utc>::MAX_UTC;
                held.cells.extend(cells::sum_up(
                    self.db,
                    &mut self.names,
                    stack,
                    Some(case),
                    forever,
                )?);
            }
            for revision in held.changed {
                cells::save(self.db, stack, revision, &held.cells[&revision])?;
            }
        }
        Ok(())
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
    let stored =
        find.query_one(key, |row| <(i64, Status, Option<Phase>, Option<String>)>::try_from(row));
    let Some(stored) = stored.optional()? else { return Ok(false) };
    let outcome = &result.outcome;
    let agrees = [
        ("revision", stored.0 == revision),
        ("status", stored.1 == outcome.status),
        ("phase", outcome.phase.is_none_or(|phase| stored.2 == Some(phase))),
        ("message", outcome.message.as_deref().is_none_or(|it| stored.3 == Some(limits::line(it)))),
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
        let [total, build, kernel] =
            [outcome.seconds, outcome.build_seconds, outcome.kernel_seconds].map(nanoseconds);
        let (status, phase, detail) = (outcome.status, outcome.phase, evidence::keep(db, outcome)?);
        db.prepare_cached("INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(
            (run, case, number, attempt.fresh, status, phase, total, build, kernel, detail),
        )?;
    }
    if !result.workarounds.is_empty() {
        db.prepare_cached("INSERT INTO workarounds VALUES (?, ?, ?)")?.execute((
            run,
            case,
            Json(&result.workarounds),
        ))?;
    }
    Ok(())
}
