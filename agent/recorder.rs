//! Takes results from the runner to the journal, the store and the spool.

use std::{collections::HashSet, mem};

use anyhow::{Context, Result};
use chrono::{SubsecRound, Utc};
use parking_lot::Mutex;

use super::{
    beside,
    discovery::Device,
    journal::{Entry, Journal, Starting},
    runner::Job,
    upload::Uploader,
};
use crate::{
    model::{Case, CaseId, CaseResult, Run, RunId},
    store::Store,
};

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
        let folder = beside::journal(store.path());
        let journal = Journal::open(&folder, uploader.is_some())
            .with_context(|| format!("cannot start a journal in {}", folder.display()))?;
        let (unstored, on_gpu): (Vec<_>, _) = runs.into_iter().unzip();
        let state = State { journal, unstored, running: HashSet::new() };
        for run in &state.unstored {
            state.write(&Entry::Run(run.clone().into()))?;
        }
        Ok(Self { store, uploader, on_gpu, state: Mutex::new(state) })
    }

    pub fn starting(&self, run: usize, job: &Job) -> Result<()> {
        let (source, at, on_gpu) = (job.case.source.clone(), Utc::now(), self.on_gpu[run]);
        let mut state = self.state.lock();
        state.running.insert((run, source.case.clone()));
        state.write(&Entry::Starting(Starting { run, source, at, on_gpu, retry: job.retry }.into()))
    }

    pub fn paused(&self, run: usize, case: &Case) -> Result<()> {
        let mut state = self.state.lock();
        state.running.remove(&(run, case.id().clone()));
        state.write(&Entry::Paused { run, case: case.id().clone() })
    }

    pub fn finished(&self, run: usize, case: &Case, result: CaseResult) -> Result<()> {
        let mut state = self.state.lock();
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
        let cut_short = mem::take(&mut self.state.lock().running);
        for (run, case) in cut_short {
            self.state.lock().write(&Entry::Paused { run, case }).ok();
        }
        self.flush()?;
        self.store_news(true)?;
        let state = self.state.into_inner();
        state.journal.remove().context("cannot remove the journal")
    }

    fn store_news(&self, finished: bool) -> Result<()> {
        let news: Vec<_> =
            self.state.lock().unstored.iter().map(|run| Run { finished, ..run.clone() }).collect();
        for (index, news) in news.iter().enumerate() {
            // A device that was never reached leaves no empty column.
            if news.results.is_empty() && (!finished || self.store.run_with_id(&news.id)?.is_none())
            {
                continue;
            }
            self.store.ingest(news).context("cannot store the results")?;
            self.uploader.map_or(Ok(()), |uploader| uploader.push(news))?;
            let run = &mut self.state.lock().unstored[index];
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
