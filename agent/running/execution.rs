//! Has a worker carry out one Plan, and hands the facts to `judging`.

use std::{io, path::PathBuf, time::Instant};

use super::{
    card::{CardAccess, Turn},
    deadline::Deadline,
    process::Worker,
    supervisor::{Response, supervise},
};
use crate::{
    agent::{
        drivers::Device,
        interposer::Observation,
        interrupt::Interrupted,
        judging::{self, AttemptFacts, Ending, Facts, Transcript},
        protocol::{PlanRequest, Request},
        system::{kernel_log, os::LogTail},
        worker::header_copies,
    },
    model::{Outcome, Plan, limits},
};

pub struct Execution<'a> {
    pub device: &'a Device,
    pub plan: &'a Plan,
    pub deadline: Deadline,
    /// Other workers of the run are using the machine meanwhile.
    pub shares_machine: bool,
    /// If this is set, other workers use the device's card, and this one has to wait for its turn.
    pub card: Option<CardAccess<'a>>,
}

pub struct ExecutionEnd {
    pub outcome: Outcome,
    pub ending: Ending,
}

impl Execution<'_> {
    pub fn run(&self, worker: &mut Worker) -> Result<ExecutionEnd, Interrupted> {
        let request = self.plan_request(worker).map(Request::Execute);
        self.run_request(worker, request)
    }

    /// Sends the request for this Plan, if that could be prepared, and judges what comes of it.
    pub fn run_request(
        &self,
        worker: &mut Worker,
        request: io::Result<Request>,
    ) -> Result<ExecutionEnd, Interrupted> {
        let mut turn = self.card.as_ref().map(|access| Turn::new(access, worker));
        let mut log_tail = if self.device.is_gpu() && turn.is_none() {
            LogTail::open()
        } else {
            None
        };

        let started = Instant::now();
        let Response {
            ending,
            mut transcript,
        } = match request {
            Ok(request) => supervise(worker, &request, self.deadline, turn.as_mut())?,
            Err(error) => Response::unsent(&error),
        };
        let mut duration = started.elapsed();
        if let Some(turn) = &mut turn {
            duration = duration.saturating_sub(turn.waited);
            log_tail = turn.log_tail.take();
        }
        let seconds = limits::round_to_microseconds(duration.as_secs_f64());

        if self.plan.application.is_some() {
            add_observation(&mut transcript, worker);
        }

        let gpu_faults = log_tail.and_then(|tail| self.logged_gpu_faults(tail, &transcript));
        let may_have_reset_card = gpu_faults.is_some() || matches!(ending, Ending::TimedOut(_));
        if may_have_reset_card && let Some(access) = &self.card {
            access.card.note_incident();
        }
        drop(turn);

        let facts = Facts::Attempted(Box::new(AttemptFacts {
            plan: self.plan,
            device: self.device,
            ending: ending.clone(),
            transcript,
            kernel_log: gpu_faults,
            ran_among_others: self.shares_machine,
        }));
        let outcome = Outcome {
            seconds: Some(seconds),
            ..judging::judge(facts)
        };
        Ok(ExecutionEnd { outcome, ending })
    }

    /// Copies the Plan's headers into the worker's scratch folder, and returns a request that uses them.
    pub fn plan_request(&self, worker: &Worker) -> io::Result<Box<PlanRequest>> {
        let include_folder = header_copies::write_for_worker(self.plan, worker.scratch_folder())?;
        Ok(Box::new(PlanRequest {
            device_index: self.device.index,
            plan: self.plan.clone(),
            include_folder,
            reading_folder: None,
            turn_folder: self.turn_folder(worker),
        }))
    }

    /// Returns where the worker has to ask for its turn, if it has to.
    pub fn turn_folder(&self, worker: &Worker) -> Option<PathBuf> {
        self.card.as_ref()?;
        Some(worker.scratch_folder().to_owned())
    }

    /// Returns what the system has logged about this card's trouble since `log_tail` was opened.
    fn logged_gpu_faults(&self, log_tail: LogTail, transcript: &Transcript) -> Option<String> {
        // For an application, the log is always worth reading.
        let has_failed = match &transcript.plan_end {
            Some(end) => !end.went_as_planned(self.plan),
            None => true,
        };
        let log = log_tail.read(has_failed);
        let card = kernel_log::Gpu::of(&self.device.stack, self.device.pci_address.as_deref());
        kernel_log::gpu_fault_lines(&log, card)
    }
}

fn add_observation(transcript: &mut Transcript, worker: &Worker) {
    if transcript.why_unobserved.is_some() {
        return;
    }
    transcript.observation = Observation::read(worker.scratch_folder());
    if let Some(observation) = &mut transcript.observation {
        transcript.build_log = observation.failed_build_log.take();
    }
}
