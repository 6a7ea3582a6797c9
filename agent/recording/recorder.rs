//! Takes results from the runner to the journal, the store and the spool.

use std::{collections::HashSet, mem};

use anyhow::{Context, Result};
use chrono::{SubsecRound, Utc};
use parking_lot::Mutex;

use super::{
    folders,
    journal::{Entry, Journal, Starting},
};
use crate::{
    agent::{
        drivers::Device,
        running::runner::Job,
        service::{CaseForm, Service},
    },
    model::{Case, CaseId, CaseResult, Run, RunId},
};

const CANNOT_WRITE: &str = "cannot write the journal beside the database";

/// It has a run for each device, and its methods take that run by its index.
pub struct Recorder<'a> {
    service: &'a Service,
    devices: Vec<&'a Device>,
    state: Mutex<State>,
}

struct State {
    journal: Journal,
    /// For each track, the results that the store does not have yet.
    unstored: Vec<Run>,
    running: HashSet<(usize, CaseId)>,
}

impl<'a> Recorder<'a> {
    /// `planned` is how many results each run sets out to have.
    pub fn open(
        service: &'a Service,
        devices: &[&'a Device],
        planned: Option<usize>,
    ) -> Result<Self> {
        let folder = folders::journal(service.store.path());
        let journal = Journal::open(&folder, service.uploader.is_some())
            .with_context(|| format!("cannot start a journal in {}", folder.display()))?;
        let new_run = |device: &&Device| {
            let started = Utc::now().trunc_subsecs(6);
            let run = Run::new(
                RunId::random(),
                service.machine.clone(),
                started,
                device.stack.clone(),
            );
            let agent = Some(concat!("clmatrix ", env!("CARGO_PKG_VERSION")).into());
            Run {
                agent,
                planned,
                ..run
            }
        };
        let unstored = devices.iter().map(new_run).collect();
        let state = State {
            journal,
            unstored,
            running: HashSet::new(),
        };
        for run in &state.unstored {
            state.write(&Entry::Run(run.clone().into()))?;
        }
        Ok(Self {
            service,
            devices: devices.to_vec(),
            state: Mutex::new(state),
        })
    }

    pub fn run_ids(&self) -> Vec<RunId> {
        self.state
            .lock()
            .unstored
            .iter()
            .map(|run| run.id.clone())
            .collect()
    }

    pub fn starting(&self, run: usize, job: &Job, form: CaseForm) -> Result<()> {
        let device = self.devices[run];
        let start = Starting {
            run,
            source: job.case.source.clone(),
            at: Utc::now(),
            on_gpu: device.is_gpu(),
            pci_address: device.pci_address.clone(),
            retry: job.retry,
            variant: form == CaseForm::Variant,
        };
        let mut state = self.state.lock();
        state.running.insert((run, job.case.id().clone()));
        state.write(&Entry::Starting(start.into()))?;
        state.sync()
    }

    pub fn paused(&self, run: usize, case: &Case) -> Result<()> {
        let mut state = self.state.lock();
        state.running.remove(&(run, case.id().clone()));
        state.write(&Entry::Paused {
            run,
            case: case.id().clone(),
        })
    }

    pub fn finished(&self, run: usize, case: &Case, result: CaseResult) -> Result<()> {
        let mut state = self.state.lock();
        state.running.remove(&(run, case.id().clone()));
        state.unstored[run].results.push(result.clone());
        state.unstored[run].cases.push(case.source.clone());
        state.write(&Entry::Finished {
            run,
            result: result.into(),
        })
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
        let Service {
            store, uploader, ..
        } = self.service;
        let news: Vec<_> = {
            let state = self.state.lock();
            // The store must never know more than the journal. A journal that cannot be synced is
            // no reason to lose the results, and recovery copes with it.
            state.sync().ok();
            state
                .unstored
                .iter()
                .map(|run| Run {
                    finished,
                    ..run.clone()
                })
                .collect()
        };
        for (index, news) in news.iter().enumerate() {
            // A device that was never reached leaves no empty column.
            if news.results.is_empty() && (!finished || store.run_with_id(&news.id)?.is_none()) {
                continue;
            }
            store.ingest(news).context("cannot store the results")?;
            uploader
                .as_ref()
                .map_or(Ok(()), |uploader| uploader.push(news))?;
            let run = &mut self.state.lock().unstored[index];
            run.results.drain(..news.results.len());
            run.cases.drain(..news.cases.len());
        }
        Ok(())
    }
}

impl State {
    fn write(&self, entry: &Entry) -> Result<()> {
        self.journal.write(entry).context(CANNOT_WRITE)
    }

    fn sync(&self) -> Result<()> {
        self.journal.sync().context(CANNOT_WRITE)
    }
}
