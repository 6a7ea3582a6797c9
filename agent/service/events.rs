//! Passes each of the runner's events on to the recorder and to the command that shows them.

use anyhow::Result;
use parking_lot::Mutex;

use crate::{
    agent::{
        drivers::Device,
        investigating::workaround,
        recording::recorder::{CaseForm, Recorder},
        running::{card::TurnEvent, runner::CaseListener, schedule::Job, session::Session},
    },
    analysis::queries::gate::GateResult,
    corpus,
    model::{Case, CaseResult, Status},
};

/// Lets a command follow a run. It is called on several threads, and an error ends the run.
pub trait RunListener: Sync {
    /// `devices` leaves out those that `--if-changed` leaves alone.
    fn run_starting(&self, _devices: &[&Device]) {}

    fn case_starting(&self, _case: &Case) {}

    /// The result is in the journal by now.
    fn case_finished(&self, device: &Device, result: &CaseResult) -> Result<()>;

    /// The result is that of one test of a command, which has finished before.
    fn test_finished(&self, device: &Device, result: &CaseResult) -> Result<()> {
        self.case_finished(device, result)
    }
}

pub struct EventDispatcher<'a, L> {
    recorder: &'a Recorder<'a>,
    listener: &'a L,
    find_workarounds: bool,
    results_by_device: Mutex<Vec<Vec<GateResult>>>,
}

impl<'a, L: RunListener> EventDispatcher<'a, L> {
    pub fn new(recorder: &'a Recorder<'a>, listener: &'a L, find_workarounds: bool) -> Self {
        let device_count = recorder.devices().len();
        Self {
            recorder,
            listener,
            find_workarounds,
            results_by_device: Mutex::new(vec![Vec::new(); device_count]),
        }
    }

    /// Records a result, and then shows it to the listener.
    pub fn record(&self, device_index: usize, case: &Case, result: CaseResult) -> Result<()> {
        self.results_by_device.lock()[device_index].push(GateResult::of(&result));
        self.recorder
            .case_finished(device_index, case, result.clone())?;

        let device = self.recorder.devices()[device_index];
        self.listener.case_finished(device, &result)
    }

    pub fn into_results_by_device(self) -> Vec<Vec<GateResult>> {
        self.results_by_device.into_inner()
    }
}

impl<L: RunListener> CaseListener for EventDispatcher<'_, L> {
    fn case_starting(&self, device_index: usize, job: &Job) -> Result<()> {
        self.listener.case_starting(job.case);
        self.recorder
            .case_starting(device_index, job, CaseForm::AsWritten)
    }

    fn turn_changing(&self, device_index: usize, case: &Case, event: TurnEvent) -> Result<()> {
        self.recorder.turn_changing(device_index, case, event)
    }

    fn case_postponed(&self, device_index: usize, case: &Case) -> Result<()> {
        self.recorder.case_postponed(device_index, case)
    }

    fn case_finished(
        &self,
        device_index: usize,
        job: &Job,
        mut result: CaseResult,
        session: &mut Session,
    ) -> Result<()> {
        let status = result.outcome.status;
        let needs_workaround = status.is_failure() || status == Status::Skip;
        if self.find_workarounds && needs_workaround {
            self.recorder
                .case_starting(device_index, job, CaseForm::Edited)?;
            result.workarounds = workaround::find(session, job.case)?;
        }
        self.record(device_index, job.case, result)
    }

    fn test_finished(&self, device_index: usize, command: &Case, result: CaseResult) -> Result<()> {
        self.results_by_device.lock()[device_index].push(GateResult::of(&result));
        let source = corpus::source_of_test(&command.source, &result.case);
        self.recorder
            .test_finished(device_index, source, result.clone())?;

        let device = self.recorder.devices()[device_index];
        self.listener.test_finished(device, &result)
    }
}
