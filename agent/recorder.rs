//! Takes results from the runner to the journal, the store and the spool, and recovers lost ones.

use std::{
    collections::HashSet,
    mem,
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};
use chrono::{SubsecRound, Utc};

use super::{
    discovery::Device,
    journal::{self, Entry, Journal, Starting},
    lockup,
    runner::Job,
    upload::{self, Uploader},
};
use crate::{
    model::{Case, CaseId, CaseResult, Run, RunId},
    store::Store,
};

/// The most results in one document, which keeps it under the server's limit whatever the logs.
const DOCUMENT_RESULTS: usize = 16;

pub fn new_run(device: &Device, machine: &str) -> Run {
    let started = Utc::now().trunc_subsecs(6);
    let run = Run::new(RunId::random(), machine.to_owned(), started, device.stack.clone());
    Run { agent: Some(concat!("clmatrix ", env!("CARGO_PKG_VERSION")).into()), ..run }
}

pub struct Recorder<'a> {
    store: &'a Store,
    uploader: Option<&'a Uploader>,
    on_gpu: Vec<bool>,
    state: Mutex<State>,
}

struct State {
    journal: Journal,
    /// For each track, the results that the store does not have yet.
    unstored: Vec<Run>,
    running: HashSet<(usize, CaseId)>,
}

impl<'a> Recorder<'a> {
    pub fn open(
        store: &'a Store,
        uploader: Option<&'a Uploader>,
        runs: Vec<(Run, bool)>,
    ) -> Result<Self> {
        let folder = journal::folder_beside(store.path());
        let journal = Journal::open(&folder, uploader.is_some())
            .with_context(|| format!("cannot start a journal in {}", folder.display()))?;
        let (unstored, on_gpu): (Vec<_>, _) = runs.into_iter().unzip();
        let state = State { journal, unstored, running: HashSet::new() };
        for run in &state.unstored {
            state.write(&Entry::Run(run.clone().into()))?;
        }
        Ok(Self { store, uploader, on_gpu, state: Mutex::new(state) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn starting(&self, run: usize, job: &Job) -> Result<()> {
        let (source, at, on_gpu) = (job.case.source.clone(), Utc::now(), self.on_gpu[run]);
        let mut state = self.state();
        state.running.insert((run, source.case.clone()));
        state.write(&Entry::Starting(Starting { run, source, at, on_gpu, retry: job.retry }.into()))
    }

    pub fn paused(&self, run: usize, case: &Case) -> Result<()> {
        let mut state = self.state();
        state.running.remove(&(run, case.id().clone()));
        state.write(&Entry::Paused { run, case: case.id().clone() })
    }

    pub fn finished(&self, run: usize, case: &Case, result: CaseResult) -> Result<()> {
        let mut state = self.state();
        state.running.remove(&(run, case.id().clone()));
        state.unstored[run].results.push(result.clone());
        state.unstored[run].cases.push(case.source.clone());
        state.write(&Entry::Finished { run, result: result.into() })
    }

    /// Stores what has finished since the last call. To be called every second or so.
    pub fn flush(&self) -> Result<()> {
        self.store_news(false)
    }

    /// After an error the journal stays, for the next run to recover.
    pub fn finish(self) -> Result<()> {
        // What an interruption cut short has taken no machine down.
        let cut_short = mem::take(&mut self.state().running);
        for (run, case) in cut_short {
            self.state().write(&Entry::Paused { run, case }).ok();
        }
        self.flush()?;
        self.store_news(true)?;
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        state.journal.remove().context("cannot remove the journal")
    }

    fn store_news(&self, finished: bool) -> Result<()> {
        let news: Vec<_> =
            self.state().unstored.iter().map(|run| Run { finished, ..run.clone() }).collect();
        for (index, news) in news.iter().enumerate() {
            // A device that was never reached leaves no empty column.
            if news.results.is_empty()
                && (!finished || self.store.run_named(news.id.as_str()).is_err())
            {
                continue;
            }
            keep(self.store, self.uploader, news)?;
            let run = &mut self.state().unstored[index];
            run.results.drain(..news.results.len());
            run.cases.drain(..news.cases.len());
        }
        Ok(())
    }
}

impl State {
    fn write(&self, entry: &Entry) -> Result<()> {
        self.journal.write(entry).context("cannot write the journal beside the database")
    }
}

/// Into the store, and into the spool if there is a server.
pub fn keep(store: &Store, uploader: Option<&Uploader>, run: &Run) -> Result<()> {
    store.ingest(run).context("cannot store the results")?;
    uploader.map_or(Ok(()), |uploader| parts(run).try_for_each(|part| uploader.push(&part)))?;
    Ok(())
}

/// Documents that add up to the run. Only the last can be finished.
pub fn parts(run: &Run) -> impl Iterator<Item = Run> {
    let count = run.results.len().div_ceil(DOCUMENT_RESULTS).max(1);
    let header = Run { results: Vec::new(), cases: Vec::new(), ..run.clone() };
    (0..count).map(move |index| {
        let results: Vec<_> = run
            .results
            .iter()
            .skip(index * DOCUMENT_RESULTS)
            .take(DOCUMENT_RESULTS)
            .cloned()
            .collect();
        let cases =
            run.cases.iter().filter(|source| results.iter().any(|it| it.case == source.case));
        let (cases, finished) = (cases.cloned().collect(), run.finished && index + 1 == count);
        Run { results, cases, finished, ..header.clone() }
    })
}

/// Stores what dead agents left in their journals, and returns those runs.
pub fn recover(store: &Store) -> Result<Vec<Run>> {
    let folder = journal::folder_beside(store.path());
    let cannot = || format!("cannot recover the journals in {}", folder.display());
    let mut recovered = Vec::new();
    for journal in Journal::abandoned(&folder).with_context(cannot)? {
        let remains = journal.read().with_context(cannot)?;
        let uploads = remains.uploads;
        for run in lockup::settle(remains).into_iter().filter(|run| !run.results.is_empty()) {
            store.ingest(&run).with_context(cannot)?;
            if uploads {
                upload::spool_for_later(&upload::spool_beside(store.path()), parts(&run))?;
            }
            recovered.push(run);
        }
        journal.remove().with_context(cannot)?;
    }
    Ok(recovered)
}
