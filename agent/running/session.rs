//! Attempts cases on one device, in a worker that is reused for as long as it stays sound.

use std::{
    path::PathBuf,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use super::{
    application::{self, DriverProof, InterposerUse},
    card::{CardAccess, SharedCard},
    crowding::{Crowding, Neighbours},
    deadline::Deadline,
    execution::{Execution, ExecutionEnd},
    health::DeviceHealth,
    memory_reading::{self, MemoryReading},
    ready_worker::{ReadyWorker, Startup},
    supervisor::supervise,
};
use crate::{
    agent::{
        drivers::Device,
        interrupt::{self, Interrupted},
        judging::{self, Ending, Facts, capabilities},
        protocol::Request,
    },
    analysis::logs::diagnostic,
    corpus::validate,
    model::{Attempt, Outcome, Phase, Plan, plan::RawBytes},
    opencl_c::signatures::Signatures,
};

/// A GPU may need a moment after a reset, so a failed start is repeated after each of these pauses.
const RESTART_PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(3)];

pub struct Session<'a> {
    pub device: &'a Device,
    health: Arc<DeviceHealth>,
    /// This is the value of `--timeout`, in seconds.
    timeout: Option<f64>,
    /// The next worker starts here, so that the files which a driver dumps land here.
    pub working_folder: Option<PathBuf>,
    /// Other workers of the run are using the machine.
    pub shares_machine: bool,
    /// If this is set, other workers use the device's card too.
    pub card: Option<CardAccess<'a>>,
    pub interposer: InterposerUse,
    /// Whatever still runs at this time is ended, and its attempt is `blocked`.
    pub cutoff: Option<Instant>,
    /// The interposer carries out the task in this folder, for each application.
    pub task_folder: Option<PathBuf>,
    idle_worker: Option<Box<ReadyWorker>>,
    driver_proof: Option<DriverProof>,
    /// The shared card had had this many incidents when the current worker started.
    earlier_incidents: usize,
}

pub struct AttemptEnd {
    pub attempt: Attempt,
    pub crowding: Crowding,
}

/// What becomes of the memory that a Plan's checks read.
enum Checks<'a> {
    Compare,
    ReadInto(&'a mut Vec<RawBytes>),
}

impl AttemptEnd {
    fn without_a_worker(outcome: Outcome) -> Self {
        Self {
            attempt: Attempt {
                fresh: true,
                outcome,
            },
            crowding: Crowding::None,
        }
    }
}

impl<'a> Session<'a> {
    pub fn new(device: &'a Device, health: Arc<DeviceHealth>, timeout: Option<f64>) -> Self {
        Self {
            device,
            health,
            timeout,
            working_folder: None,
            shares_machine: false,
            card: None,
            interposer: InterposerUse::default(),
            cutoff: None,
            task_folder: None,
            idle_worker: None,
            driver_proof: None,
            earlier_incidents: 0,
        }
    }

    /// Ends the current worker, so that the next attempt gets a fresh one.
    pub fn discard_worker(&mut self) {
        self.idle_worker = None;
        self.driver_proof = None;
    }

    /// Attempts the Plan once. A failure is not to be believed yet; `confirm` sees to that.
    pub fn attempt(&mut self, plan: &Plan) -> Result<AttemptEnd, Interrupted> {
        self.attempt_with(plan, Checks::Compare)
    }

    /// Attempts the Plan once, and returns what its checks read instead of comparing it.
    pub fn read_memory(&mut self, plan: &Plan) -> Result<MemoryReading, Interrupted> {
        let mut contents = Vec::new();
        let end = self.attempt_with(plan, Checks::ReadInto(&mut contents))?;
        Ok(MemoryReading::new(end.attempt.outcome, contents))
    }

    fn attempt_with(&mut self, plan: &Plan, checks: Checks) -> Result<AttemptEnd, Interrupted> {
        if let Some(failure) = self.health.startup_failure() {
            return Ok(AttemptEnd::without_a_worker(failure.clone()));
        }
        if let Err(mistake) = validate::validate(plan) {
            let outcome = judging::judge(Facts::InvalidCase { mistake });
            return Ok(AttemptEnd::without_a_worker(outcome));
        }
        let plan = match capabilities::adapt_to_device(plan, self.device) {
            Ok(fitted) => fitted,
            Err(reason) => {
                let outcome = judging::judge(Facts::MissingCapability { reason });
                return Ok(AttemptEnd::without_a_worker(outcome));
            }
        };

        if plan.application.is_some() {
            return self.attempt_application(&plan);
        }
        match self.take_worker_for(&plan)? {
            Startup::Ready(ready) => self.attempt_in(ready, &plan, checks),
            Startup::Failed(outcome) => Ok(self.after_failed_startup(*outcome)),
        }
    }

    fn attempt_in(
        &mut self,
        mut ready: Box<ReadyWorker>,
        plan: &Plan,
        checks: Checks,
    ) -> Result<AttemptEnd, Interrupted> {
        let execution = self.execution(plan, ready.startup_seconds);
        let ExecutionEnd {
            mut outcome,
            ending,
        } = match checks {
            Checks::Compare => execution.run(&mut ready.worker)?,
            Checks::ReadInto(contents) => {
                memory_reading::run(&execution, &mut ready.worker, contents)?
            }
        };
        if outcome.status.is_failure() {
            ready.prepend_startup_stderr(&mut outcome);
        }

        let crowding = self.crowding(&outcome, &ending);
        let attempt = Attempt {
            fresh: ready.is_fresh,
            outcome,
        };

        if !self.may_have_used_up_reports(&attempt.outcome) && !has_lost_device(&attempt.outcome) {
            self.keep_if_sound(ready, &ending);
        }
        Ok(AttemptEnd { attempt, crowding })
    }

    /// The trivial kernel runs before the first application, and again before a failure is
    /// confirmed. So a driver that has stopped working is not taken for one that fails the case.
    fn attempt_application(&mut self, plan: &Plan) -> Result<AttemptEnd, Interrupted> {
        // The application is to find no context of ours on the device.
        self.idle_worker = None;
        let proof = match self.driver_proof.take() {
            Some(proof) if proof.case_variables == plan.env => proof,
            _ => match self.take_worker_for(plan)? {
                Startup::Ready(ready) => DriverProof::of(*ready),
                Startup::Failed(outcome) => return Ok(self.after_failed_startup(*outcome)),
            },
        };

        self.earlier_incidents = self.incident_count();
        let execution = self.execution(plan, proof.startup_seconds);
        let ExecutionEnd { outcome, ending } = application::run(
            &execution,
            &proof,
            self.interposer,
            self.task_folder.clone(),
        )?;
        self.driver_proof = Some(proof);
        Ok(AttemptEnd {
            crowding: self.crowding(&outcome, &ending),
            attempt: Attempt {
                fresh: true,
                outcome,
            },
        })
    }

    fn execution<'plan>(&self, plan: &'plan Plan, startup_seconds: f64) -> Execution<'plan>
    where
        'a: 'plan,
    {
        let deadline = Deadline::for_case(plan, self.timeout, startup_seconds);
        Execution {
            device: self.device,
            plan,
            deadline: deadline.cut_off_at(self.cutoff),
            shares_machine: self.shares_machine,
            card: self.card.clone(),
        }
    }

    fn is_cut_off(&self) -> bool {
        self.cutoff.is_some_and(|cutoff| Instant::now() >= cutoff)
    }

    fn shared_card(&self) -> Option<&'a SharedCard> {
        Some(self.card.as_ref()?.card)
    }

    fn incident_count(&self) -> usize {
        self.shared_card().map_or(0, SharedCard::incident_count)
    }

    fn crowding(&self, outcome: &Outcome, ending: &Ending) -> Crowding {
        let neighbours = Neighbours {
            share_machine: self.shares_machine,
            share_card: self.card.is_some(),
            had_incident: self.incident_count() > self.earlier_incidents,
        };
        Crowding::of(outcome, ending, &neighbours)
    }

    fn after_failed_startup(&self, outcome: Outcome) -> AttemptEnd {
        let mut end = AttemptEnd::without_a_worker(outcome);
        if self.card.is_some() {
            end.crowding = Crowding::Spoiled;
        }
        end
    }

    /// Asks the driver's compiler which parameters the Plan's kernels take. It need not answer.
    pub fn query_signatures(&mut self, plan: &Plan) -> Result<Option<Signatures>, Interrupted> {
        let Ok(mut plan) = capabilities::adapt_to_device(plan, self.device) else {
            return Ok(None);
        };
        // A program that is loaded from a binary need not know its parameters.
        plan.build.reload = false;

        let Startup::Ready(mut ready) = self.take_worker_for(&plan)? else {
            return Ok(None);
        };
        let execution = self.execution(&plan, ready.startup_seconds);
        let Ok(request) = execution.plan_request(&ready.worker) else {
            return Ok(None);
        };
        let request = Request::Inspect(request);
        let response = supervise(&mut ready.worker, &request, execution.deadline, None)?;

        self.keep_if_sound(ready, &response.ending);
        Ok(response.transcript.signatures)
    }

    /// Oclgrind prints a limited number of reports in each process, and is silent after that. A
    /// worker that has printed any might so pass a later kernel's data race as clean.
    fn may_have_used_up_reports(&self, outcome: &Outcome) -> bool {
        self.device.is_oclgrind() && !diagnostic::undefined_behaviour(outcome).is_empty()
    }

    /// Keeps a worker that has served a request for the next one, or else ends it.
    fn keep_if_sound(&mut self, mut ready: Box<ReadyWorker>, ending: &Ending) {
        ready.is_fresh = false;
        if *ending == Ending::Answered && !ready.has_leaked_memory() {
            self.idle_worker = Some(ready);
        }
    }

    /// Takes the idle worker if it has the Plan's variables, and otherwise replaces it.
    fn take_worker_for(&mut self, plan: &Plan) -> Result<Startup, Interrupted> {
        if let Some(idle) = self.idle_worker.take()
            && idle.case_variables == plan.env
        {
            return Ok(Startup::Ready(idle));
        }

        self.earlier_incidents = self.incident_count();
        if plan.env.is_empty() {
            self.start_worker_or_give_up_device(plan)
        } else {
            // With a case's own variables, a failure says nothing about the other cases.
            self.start_worker(plan)
        }
    }

    /// Tries again if the device has worked before, and marks it as broken once that is of no use.
    fn start_worker_or_give_up_device(&self, plan: &Plan) -> Result<Startup, Interrupted> {
        let mut startup = self.start_worker(plan)?;
        if let (Startup::Failed(_), Some(card)) = (&startup, self.shared_card()) {
            // Only a worker that has the card to itself can show that the device is broken.
            card.note_refused_worker();
            return Ok(startup);
        }
        for pause in RESTART_PAUSES {
            let has_failed = matches!(startup, Startup::Failed(_));
            if !has_failed || !self.health.has_worked() || self.is_cut_off() {
                break;
            }
            thread::sleep(pause);
            interrupt::check()?;
            startup = self.start_worker(plan)?;
        }

        if let Startup::Failed(failure) = &startup
            && !self.is_cut_off()
        {
            self.health.mark_as_broken(failure);
        }
        Ok(startup)
    }

    fn start_worker(&self, plan: &Plan) -> Result<Startup, Interrupted> {
        ReadyWorker::start(
            self.device,
            &self.health,
            &plan.env,
            self.working_folder.as_deref(),
            Deadline::for_setup(self.timeout).cut_off_at(self.cutoff),
            self.shared_card(),
        )
    }
}

/// After a kernel has used a bad address, NVIDIA's driver refuses the process any new context.
fn has_lost_device(outcome: &Outcome) -> bool {
    outcome.status.is_failure() && outcome.error.is_some() && outcome.phase >= Some(Phase::Launch)
}
