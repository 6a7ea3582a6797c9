//! Stores run documents. Local runs, uploads and imports all enter the database here.

mod marks_and_rules;
mod pending_cells;
mod results;
mod run_row;
mod stack_row;

use std::{borrow::Borrow, collections::BTreeSet};

use chrono::{DateTime, Utc};
use itertools::Itertools;
use pending_cells::PendingCells;
use results::ResultWriter;
use run_row::RunRow;
use rusqlite::Connection;

use super::{Error, Result, Store, cells, machines, revisions::RevisionsByName, runs, sources};
use crate::{
    analysis::Tally,
    model::{CaseSource, Run, RunId, RunNo, limits},
    text,
};

/// What one ingest has added to the database.
#[derive(Debug, Default)]
pub struct IngestSummary {
    /// This counts every document, whether or not it held anything new.
    pub documents: usize,
    pub new_runs: usize,
    pub new_results: usize,
    pub new_marks: usize,
    pub new_device_rules: usize,
    /// These runs have a date that cannot be right.
    pub misdated_runs: BTreeSet<RunId>,
    /// The last document was stored as part of this run.
    pub last_run: Option<RunNo>,
}

impl IngestSummary {
    pub fn warning(&self) -> Option<String> {
        const MAX_NAMED_RUNS: usize = 3;

        let runs = self.misdated_runs.iter().collect_vec();
        if runs.is_empty() {
            return None;
        }
        Some(format!(
            "run {} is dated in the future or before 2008, so it counts as older than all other runs; \
             check that machine's clock",
            text::list_at_most(&runs, MAX_NAMED_RUNS)
        ))
    }
}

impl Store {
    /// Stores a document that has just been sent, which shows that its machine is alive.
    pub fn ingest_upload(&self, run: &Run) -> Result<IngestSummary> {
        self.write(|db| {
            let mut batch = Batch::new(db)?;
            batch.add_document(run)?;
            machines::record_contact(db, &run.machine, Utc::now())?;
            batch.finish()
        })
    }

    /// Stores one document. Storing it twice is the same as storing it once.
    pub fn ingest(&self, run: &Run) -> Result<IngestSummary> {
        self.ingest_all([Ok(run)])
    }

    /// Stores documents in one transaction. After any error, including one that the iterator
    /// yields, nothing is stored.
    pub fn ingest_all<E: From<Error>>(
        &self,
        runs: impl IntoIterator<Item = Result<impl Borrow<Run>, E>>,
    ) -> Result<IngestSummary, E> {
        self.write(|db| {
            let mut batch = Batch::new(db)?;
            for run in runs {
                batch.add_document(run?.borrow())?;
            }
            Ok(batch.finish()?)
        })
    }
}

/// The state that the documents of one transaction share.
struct Batch<'db> {
    db: &'db Connection,
    /// The documents of a batch arrive together, so no state between them was ever news.
    received: DateTime<Utc>,
    revisions: RevisionsByName,
    result_writer: ResultWriter<'db>,
    pending_cells: PendingCells<'db>,
    summary: IngestSummary,
}

impl<'db> Batch<'db> {
    fn new(db: &'db Connection) -> Result<Self> {
        Ok(Self {
            db,
            received: Utc::now(),
            revisions: RevisionsByName::default(),
            result_writer: ResultWriter::new(db)?,
            pending_cells: PendingCells::new(db),
            summary: IngestSummary::default(),
        })
    }

    fn add_document(&mut self, run: &Run) -> Result<()> {
        run.validate().map_err(|reason| invalid_run(run, &reason))?;

        let mut run_row = RunRow::find_or_insert(self.db, run)?;
        if let Some(reason) = &run.excluded {
            self.exclude(&mut run_row, reason)?;
        }
        self.add_sources(run, &run_row)?;
        let new_results = self.add_results(run, &run_row)?;
        run_row.record_progress(self.db, run, new_results, self.received)?;
        let new_marks = marks_and_rules::add_marks(self.db, run_row.stack, &run.marks)?;
        let new_device_rules = marks_and_rules::add_device_rules(self.db, &run.device_rules)?;

        self.summary.documents += 1;
        if run_row.is_new {
            self.summary.new_runs += 1;
        }
        if run_row.is_misdated {
            self.summary.misdated_runs.insert(run.id.clone());
        }
        self.summary.new_results += new_results.total();
        self.summary.new_marks += new_marks;
        self.summary.new_device_rules += new_device_rules;
        self.summary.last_run = Some(run_row.number);

        self.pending_cells.flush_if_full()
    }

    /// Excludes the run from the history. A run that is excluded already keeps its first reason.
    fn exclude(&mut self, run_row: &mut RunRow, reason: &str) -> Result<()> {
        if run_row.is_excluded {
            return Ok(());
        }
        runs::set_exclusion(self.db, run_row.number, Some(reason))?;
        run_row.is_excluded = true;

        // No cell counts a new run yet.
        if run_row.is_new {
            return Ok(());
        }
        // The pending cells may count this run, and must not be written over the rebuilt ones
        // later.
        self.pending_cells.flush()?;
        cells::rebuild(self.db, run_row.stack)
    }

    fn add_sources(&mut self, run: &Run, run_row: &RunRow) -> Result<()> {
        for source in &run.cases {
            self.add_source(run_row, source)?;
        }
        for packed in &run.packed_cases {
            let source = packed
                .unpack()
                .map_err(|reason| invalid_run(run, &reason))?;
            self.add_source(run_row, &source)?;
        }
        Ok(())
    }

    fn add_source(&mut self, run_row: &RunRow, source: &CaseSource) -> Result<()> {
        let revision = self
            .revisions
            .get_or_insert(self.db, &source.case, &source.revision)?;
        sources::save(self.db, revision.id, source, run_row.place)
    }

    /// Stores the results that are new, and returns how many of them have each status.
    fn add_results(&mut self, run: &Run, run_row: &RunRow) -> Result<Tally> {
        let mut new_results = Tally::default();
        for result in &run.results {
            let revision = self
                .revisions
                .get_or_insert(self.db, &result.case, &result.revision)?;
            let Some(summary) = self
                .result_writer
                .insert_if_new(run_row, revision, result)?
            else {
                continue;
            };

            new_results.add(result.outcome.status);
            if !run_row.is_excluded {
                self.pending_cells.add(run_row.stack, revision, summary)?;
            }
        }
        Ok(new_results)
    }

    fn finish(mut self) -> Result<IngestSummary> {
        self.pending_cells.flush()?;
        Ok(self.summary)
    }
}

fn invalid_run(run: &Run, reason: &str) -> Error {
    let id = limits::excerpt(run.id.as_str());
    Error::Invalid(format!("run {id}: {reason}"))
}
