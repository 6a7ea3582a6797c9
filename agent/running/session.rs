//! Attempts cases on one device, in a worker that is reused for as long as it stays sound.

use std::{
    path::PathBuf,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use super::{
    application::{self, DriverProof, InterposerUse},
    deadline::Deadline,
    execution::{Execution, ExecutionEnd, plan_request},
    health::DeviceHealth,
    memory_reading::{self, MemoryReading},
    ready_worker::{ReadyWorker, Startup},
    supervisor::supervise,
};
use crate::{
    agent::{
        drivers::Device,
        interrupt::{self, Interrupted},
        judging::{self, Ending, Facts, TimeoutCause, capabilities},
        protocol::Request,
    },
    analysis::logs::diagnostic,
    corpus::validate,
    model::{Attempt, Outcome, Plan, Status, plan::RawBytes},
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
    pub interposer: InterposerUse,
    /// Whatever still runs at this time is ended, and its attempt is `blocked`.
    pub cutoff: Option<Instant>,
    /// The interposer carries out the task in this folder, for each application.
    pub task_folder: Option<PathBuf>,
    idle_worker: Option<Box<ReadyWorker>>,
    driver_proof: Option<DriverProof>,
}

pub struct AttemptEnd {
    pub attempt: Attempt,
    /// The attempt was late while other workers ran, which may have slowed it down.
    pub must_repeat_alone: bool,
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
            must_repeat_alone: false,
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
            interposer: InterposerUse::default(),
            cutoff: None,
            task_folder: None,
            idle_worker: None,
            driver_proof: None,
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
        Ok(MemoryReading {
            outcome: end.attempt.outcome,
            contents,
        })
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
            Startup::Failed(outcome) => Ok(AttemptEnd::without_a_worker(*outcome)),
        }
    }

    fn attempt_in(
        &mut self,
        mut ready: Box<ReadyWorker>,
        plan: &Plan,
        checks: Checks,
    ) -> Result<AttemptEnd, Interrupted> {
        let execution = Execution {
            device: self.device,
            plan,
            deadline: self.deadline_for(plan, ready.startup_seconds),
            shares_machine: self.shares_machine,
        };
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

        let must_repeat_alone = self.must_repeat_alone(&outcome, &ending);
        let attempt = Attempt {
            fresh: ready.is_fresh,
            outcome,
        };

        if !self.may_have_used_up_reports(&attempt.outcome) {
            self.keep_if_sound(ready, &ending);
        }
        Ok(AttemptEnd {
            attempt,
            must_repeat_alone,
        })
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
                Startup::Failed(outcome) => return Ok(AttemptEnd::without_a_worker(*outcome)),
            },
        };

        let execution = Execution {
            device: self.device,
            plan,
            deadline: self.deadline_for(plan, proof.startup_seconds),
            shares_machine: self.shares_machine,
        };
        let ExecutionEnd { outcome, ending } = application::run(
            &execution,
            &proof,
            self.interposer,
            self.task_folder.clone(),
        )?;
        self.driver_proof = Some(proof);
        Ok(AttemptEnd {
            must_repeat_alone: self.must_repeat_alone(&outcome, &ending),
            attempt: Attempt {
                fresh: true,
                outcome,
            },
        })
    }

    fn deadline_for(&self, plan: &Plan, startup_seconds: f64) -> Deadline {
        Deadline::for_case(plan, self.timeout, startup_seconds).cut_off_at(self.cutoff)
    }

    fn is_cut_off(&self) -> bool {
        self.cutoff.is_some_and(|cutoff| Instant::now() >= cutoff)
    }

    fn must_repeat_alone(&self, outcome: &Outcome, ending: &Ending) -> bool {
        let was_late = matches!(ending, Ending::TimedOut(TimeoutCause::DriverLate { .. }));
        was_late && self.shares_machine && outcome.status == Status::Blocked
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
        let Ok(request) = plan_request(&ready.worker, self.device, &plan) else {
            return Ok(None);
        };
        let deadline = self.deadline_for(&plan, ready.startup_seconds);
        let response = supervise(&mut ready.worker, &Request::Inspect(request), deadline)?;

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
        )
    }
}
