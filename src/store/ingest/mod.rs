//! The one way in for local runs, uploads and imports.

mod cases;
mod curation;
mod header;
mod result;
mod stacks;

use std::{
    borrow::Borrow,
    collections::{BTreeSet, HashMap, hash_map::Entry},
};

use cases::Revisions;
use chrono::{DateTime, Utc};
use header::Header;
use rusqlite::Connection;

use super::{
    Error, Result, Store,
    cells::{self, Cells, Names},
};
use crate::{
    analysis::Tally,
    model::{CaseResult, Run, RunNo, StackNo, limits},
};

/// The cells of this many stacks are held before they are written, which bounds an import's memory.
const HELD_STACKS: usize = 128;

#[derive(Debug, Default)]
pub struct IngestSummary {
    pub documents: usize,
    pub new_runs: usize,
    pub new_results: usize,
    pub new_marks: usize,
    pub new_device_rules: usize,
    /// Where the last document was stored.
    pub place: Option<(RunNo, StackNo)>,
}

impl Store {
    pub fn ingest(&self, run: &Run) -> Result<IngestSummary> {
        self.ingest_all([Ok(run)])
    }

    /// One transaction: an error, the source's too, stores nothing. Twice is the same as once.
    pub fn ingest_all<E: From<Error>>(
        &self,
        runs: impl IntoIterator<Item = Result<impl Borrow<Run>, E>>,
    ) -> Result<IngestSummary, E> {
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
    revisions: Revisions,
    names: Names,
    held: HashMap<StackNo, Held>,
    taken: IngestSummary,
}

struct Held {
    cells: Cells,
    /// Rows of `revisions`.
    changed: BTreeSet<i64>,
    /// Rows of `cases` whose results came out of order.
    disordered: BTreeSet<i64>,
}

impl<'a> Batch<'a> {
    fn new(db: &'a Connection) -> Self {
        let (revisions, names, held, taken) = Default::default();
        Self {
            db,
            revisions,
            names,
            held,
            taken,
        }
    }

    fn take(&mut self, run: &Run) -> Result<()> {
        let invalid = |why| Error::Invalid(format!("run {}: {why}", limits::name(run.id.as_str())));
        run.check().map_err(invalid)?;
        let mut header = Header::of(self.db, run)?;
        if let Some(reason) = &run.excluded {
            self.exclude(&mut header, reason)?;
        }
        for source in &run.cases {
            self.revisions.keep_source(self.db, source, run.started)?;
        }
        for packed in &run.packed_cases {
            let source = packed.unpack().map_err(invalid)?;
            self.revisions.keep_source(self.db, &source, run.started)?;
        }
        let mut added = Tally::default();
        for result in &run.results {
            if self.result(run, &header, result)? {
                added.count(result.outcome.status);
            }
        }

        header.update(self.db, added, run.finished)?;
        self.taken.new_marks += curation::add_marks(self.db, header.stack, &run.marks)?;
        self.taken.new_device_rules += curation::add_device_rules(self.db, &run.device_rules)?;
        self.taken.documents += 1;
        self.taken.new_runs += usize::from(header.is_new);
        self.taken.new_results += added.total();
        self.taken.place = Some((header.no, header.stack));
        if self.held.len() >= HELD_STACKS {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// A run that is excluded already keeps its reason.
    fn exclude(&mut self, header: &mut Header, reason: &str) -> Result<()> {
        if !header.counts {
            return Ok(());
        }
        header.counts = false;
        self.db.execute(
            "UPDATE runs SET excluded = ? WHERE id = ?",
            (reason, header.no),
        )?;
        if header.is_new {
            return Ok(());
        }
        // The cells that are held may count this run, and would be written over the new ones.
        self.flush()?;
        cells::rebuild(self.db, header.stack)
    }

    /// Whether it is new.
    fn result(&mut self, run: &Run, header: &Header, result: &CaseResult) -> Result<bool> {
        let (db, named) = (
            self.db,
            self.revisions
                .named(self.db, &result.case, &result.revision)?,
        );
        let Some(observation) = result::add(db, run, header, &named, result)? else {
            return Ok(false);
        };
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
