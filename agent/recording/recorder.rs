//! Takes results to the journal at once, and to the store and the uploader in batches.

use std::{collections::HashSet, mem};

use anyhow::{Context, Result};
use chrono::{SubsecRound, Utc};
use parking_lot::Mutex;

use super::{
    folders,
    journal::{CaseStart, Entry, Journal, RunningCase},
    upload::Uploader,
};
use crate::{
    agent::{
        drivers::Device,
        running::{card::TurnEvent, schedule::Job},
    },
    model::{Case, CaseResult, CaseSource, Run, RunId},
    store::Store,
};

const AGENT_NAME: &str = concat!("clmatrix ", env!("CARGO_PKG_VERSION"));
const CANNOT_WRITE_JOURNAL: &str = "cannot write the journal beside the database";

/// Where results go, and under which machine's name.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub store: &'a Store,
    pub uploader: Option<&'a Uploader>,
    pub machine: &'a str,
}

/// The form in which a case is about to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseForm {
    AsWritten,
    /// The case is edited, or has other options. A lock-up then proves nothing about the case.
    Edited,
}

/// Records one run for each device. Its methods take a device by its index in [`Self::devices`].
pub struct Recorder<'a> {
    destination: Destination<'a>,
    devices: Vec<&'a Device>,
    state: Mutex<RecorderState>,
}

struct RecorderState {
    journal: Journal,
    /// Each device's run holds only the results that the store does not have yet.
    unstored_runs: Vec<Run>,
    running: HashSet<RunningCase>,
}

impl<'a> Recorder<'a> {
    /// Starts the journal. `planned_results` is how many results each run sets out to have.
    pub fn open(
        destination: Destination<'a>,
        devices: Vec<&'a Device>,
        planned_results: Option<usize>,
    ) -> Result<Self> {
        let folder = folders::journal(destination.store.path());
        let journal = Journal::create(&folder, destination.uploader.is_some())
            .with_context(|| format!("cannot start a journal in {}", folder.display()))?;

        let mut state = RecorderState {
            journal,
            unstored_runs: Vec::new(),
            running: HashSet::new(),
        };
        for device in &devices {
            let run = new_run(destination.machine, device, planned_results);
            state.write(&Entry::Run(Box::new(run.clone())))?;
            state.unstored_runs.push(run);
        }

        Ok(Self {
            destination,
            devices,
            state: Mutex::new(state),
        })
    }

    pub fn devices(&self) -> &[&'a Device] {
        &self.devices
    }

    /// Returns the id of each device's run.
    pub fn run_ids(&self) -> Vec<RunId> {
        let state = self.state.lock();
        let runs = state.unstored_runs.iter();
        runs.map(|run| run.id.clone()).collect()
    }

    /// Returns once the journal is on disk, since the case may take the machine down.
    pub fn case_starting(&self, device_index: usize, job: &Job, form: CaseForm) -> Result<()> {
        let device = self.devices[device_index];
        let start = CaseStart {
            run_index: device_index,
            source: job.case.source.clone(),
            started_at: Utc::now(),
            is_on_gpu: device.is_gpu(),
            pci_address: device.pci_address.clone(),
            is_lockup_retry: job.is_lockup_retry,
            is_variant: form == CaseForm::Edited,
            is_off_card: job.takes_turns,
        };

        let mut state = self.state.lock();
        state.running.insert(running_case(device_index, job.case));
        state.write(&Entry::Starting(Box::new(start)))?;
        state.sync()
    }

    /// For a turn that begins, returns once the journal is on disk.
    pub fn turn_changing(&self, device_index: usize, case: &Case, event: TurnEvent) -> Result<()> {
        let running = running_case(device_index, case);
        let state = self.state.lock();
        match event {
            TurnEvent::Begins => {
                state.write(&Entry::TurnBegins(running))?;
                state.sync()
            }
            TurnEvent::Ends => state.write(&Entry::TurnEnds(running)),
        }
    }

    /// Notes that a case has stopped running without a result.
    pub fn case_postponed(&self, device_index: usize, case: &Case) -> Result<()> {
        let running = running_case(device_index, case);
        let mut state = self.state.lock();
        state.running.remove(&running);
        state.write(&Entry::Paused(running))
    }

    pub fn case_finished(
        &self,
        device_index: usize,
        case: &Case,
        result: CaseResult,
    ) -> Result<()> {
        let mut state = self.state.lock();
        state.running.remove(&running_case(device_index, case));
        state.add_unstored(device_index, &case.source, &result);
        state.write(&Entry::Finished {
            run_index: device_index,
            result: Box::new(result),
            source: None,
        })
    }

    /// Records one test of a command. It has no start of its own in the journal.
    pub fn test_finished(
        &self,
        device_index: usize,
        source: CaseSource,
        result: CaseResult,
    ) -> Result<()> {
        let mut state = self.state.lock();
        state.add_unstored(device_index, &source, &result);
        state.write(&Entry::Finished {
            run_index: device_index,
            result: Box::new(result),
            source: Some(Box::new(source)),
        })
    }

    /// Stores the results that have come since the last call. Call this about once a second.
    pub fn flush(&self) -> Result<()> {
        for (device_index, mut batch) in self.sync_and_copy_unstored().into_iter().enumerate() {
            if batch.results.is_empty() {
                continue;
            }
            batch.finished = false;
            self.store_and_upload(&batch)?;

            // More results may have been added meanwhile, and those stay.
            let run = &mut self.state.lock().unstored_runs[device_index];
            run.results.drain(..batch.results.len());
            run.cases.drain(..batch.cases.len());
        }
        Ok(())
    }

    /// Stores the rest, marks the runs as finished, and removes the journal.
    ///
    /// After an error the journal stays, for the next run to recover.
    pub fn finish(self) -> Result<()> {
        self.pause_running_cases();
        self.flush()?;

        for mut run in self.sync_and_copy_unstored() {
            // A device that was never reached has no stored run, and must leave no empty column.
            if self.destination.store.run_by_id(&run.id)?.is_some() {
                run.finished = true;
                self.store_and_upload(&run)?;
            }
        }

        let journal = self.state.into_inner().journal;
        journal.remove().context("cannot remove the journal")
    }

    /// A case that an interruption cut short has taken no machine down, and must not be blamed.
    fn pause_running_cases(&self) {
        let mut state = self.state.lock();
        for running in mem::take(&mut state.running) {
            state.write(&Entry::Paused(running)).ok();
        }
    }

    /// Syncs the journal first, since the store must never know more than the journal.
    fn sync_and_copy_unstored(&self) -> Vec<Run> {
        let state = self.state.lock();
        // A failed sync is no reason to lose the results, and recovery copes with it.
        state.sync().ok();
        state.unstored_runs.clone()
    }

    fn store_and_upload(&self, run: &Run) -> Result<()> {
        let store = self.destination.store;
        store.ingest(run).context("cannot store the results")?;
        if let Some(uploader) = self.destination.uploader {
            uploader.enqueue(run)?;
        }
        Ok(())
    }
}

impl RecorderState {
    fn add_unstored(&mut self, device_index: usize, source: &CaseSource, result: &CaseResult) {
        let run = &mut self.unstored_runs[device_index];
        run.results.push(result.clone());
        run.cases.push(source.clone());
    }

    fn write(&self, entry: &Entry) -> Result<()> {
        self.journal.write(entry).context(CANNOT_WRITE_JOURNAL)
    }

    fn sync(&self) -> Result<()> {
        self.journal.sync().context(CANNOT_WRITE_JOURNAL)
    }
}

fn new_run(machine: &str, device: &Device, planned_results: Option<usize>) -> Run {
    // The store keeps times to the microsecond.
    let started = Utc::now().trunc_subsecs(6);
    let stack = device.stack.clone();
    Run {
        agent: Some(AGENT_NAME.into()),
        planned: planned_results,
        ..Run::new(RunId::random(), machine.to_owned(), started, stack)
    }
}

/// The journal has the runs in the order of the devices, so both have the same index.
fn running_case(device_index: usize, case: &Case) -> RunningCase {
    RunningCase {
        run_index: device_index,
        case: case.id().clone(),
    }
}
