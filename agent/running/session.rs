//! Attempts on one device, in a worker that is reused while it stays sound.

use std::{
    collections::BTreeMap,
    io,
    path::PathBuf,
    sync::{Arc, LazyLock, OnceLock},
    thread,
    time::{Duration, Instant},
};

use super::{deadline::Deadline, process::Worker, supervise};
use crate::{
    agent::{
        drivers::Device,
        interrupt::{self, Interrupted},
        judging::{self, Attempted, Ending, Facts, Overrun, Transcript, capabilities},
        protocol::{PlanRequest, Request},
        system::{kernel_log, os::LogTail, procfs},
        worker::header_copies,
    },
    corpus::{self, validate},
    model::{Attempt, Outcome, Plan, Status, limits},
    opencl_c::signatures::Signatures,
};

/// A worker that has grown by this much since its first kernel is replaced.
const MOST_GROWTH: u64 = 512 << 20;
/// The least seconds for the trivial kernel, whatever `--timeout` says.
const LEAST_FOR_START: f64 = 10.0;
/// A GPU may need a moment after a reset.
const RECOVERY: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(3)];

/// Every worker runs this first, so a driver that can do nothing is blamed for nothing.
static TRIVIAL: LazyLock<Plan> = LazyLock::new(|| {
    let case = corpus::from_text("trivial.cl", include_bytes!("trivial.cl"));
    case.expect("the trivial case is well-formed").plan
});

/// What all sessions on one device know about it.
#[derive(Default)]
pub struct Health {
    has_worked: OnceLock<()>,
    broken: OnceLock<Outcome>,
}

impl Health {
    /// How the trivial kernel failed, if it has.
    pub fn broken(&self) -> Option<&Outcome> {
        self.broken.get()
    }
}

pub struct Session<'a> {
    pub device: &'a Device,
    health: Arc<Health>,
    /// `--timeout`
    timeout: Option<f64>,
    /// Where the next worker starts, so that a driver's dumps land there.
    pub folder: Option<PathBuf>,
    /// Whether other workers of the run are using the machine.
    pub among_others: bool,
    ready: Option<Ready>,
}

/// A worker that has run the trivial kernel.
struct Ready {
    worker: Worker,
    env: BTreeMap<String, String>,
    start_seconds: f64,
    start_bytes: Option<u64>,
    /// What the driver wrote to stderr as it started, such as that it does not know the processor.
    start_messages: Option<String>,
    requests: usize,
}

enum Start {
    Ready(Box<Ready>),
    /// The `blocked` outcome that says why there is no worker.
    Failed(Box<Outcome>),
}

pub struct Tried {
    pub attempt: Attempt,
    /// It was late while other workers ran, so it has to be tried again alone.
    pub crowded: bool,
}

impl Tried {
    fn without_a_worker(outcome: Outcome) -> Self {
        Self {
            attempt: Attempt {
                fresh: true,
                outcome,
            },
            crowded: false,
        }
    }
}

struct Executed {
    outcome: Outcome,
    ending: Ending,
}

impl<'a> Session<'a> {
    pub fn new(device: &'a Device, health: Arc<Health>, timeout: Option<f64>) -> Self {
        Self {
            device,
            health,
            timeout,
            folder: None,
            among_others: false,
            ready: None,
        }
    }

    /// The next attempt gets a fresh worker.
    pub fn refresh(&mut self) {
        self.ready = None;
    }

    pub fn attempt(&mut self, plan: &Plan) -> Result<Tried, Interrupted> {
        let untried = |facts| Ok(Tried::without_a_worker(judging::verdict(facts)));
        if let Some(broken) = self.health.broken() {
            return Ok(Tried::without_a_worker(broken.clone()));
        }
        if let Err(mistake) = validate::validate(plan) {
            return untried(Facts::InvalidCase { mistake });
        }
        let plan = match capabilities::fit(plan, self.device) {
            Ok(plan) => plan,
            Err(reason) => return untried(Facts::DeviceLacks { reason }),
        };
        let mut ready = match self.worker_for(&plan)? {
            Start::Ready(ready) => *ready,
            Start::Failed(outcome) => return Ok(Tried::without_a_worker(*outcome)),
        };

        let deadline = Deadline::of(&plan, self.timeout, ready.start_seconds);
        let Executed {
            mut outcome,
            ending,
        } = self.execute(&mut ready.worker, &plan, deadline, self.among_others)?;
        if let Some(messages) = ready
            .start_messages
            .as_ref()
            .filter(|_| outcome.status.is_failure())
        {
            let whole = format!("{messages}{}", outcome.stderr.unwrap_or_default());
            outcome.stderr = Some(limits::clip(whole.as_bytes()));
        }
        let was_late = matches!(ending, Ending::Overran(Overrun::Late { .. }));
        let crowded = self.among_others && was_late && outcome.status == Status::Blocked;
        let attempt = Attempt {
            fresh: ready.requests == 0,
            outcome,
        };
        self.keep_if_sound(ready, &ending);
        Ok(Tried { attempt, crowded })
    }

    /// What the driver's compiler says that the Plan's kernels take, if it says.
    pub fn signatures(&mut self, plan: &Plan) -> Result<Option<Signatures>, Interrupted> {
        let Ok(mut plan) = capabilities::fit(plan, self.device) else {
            return Ok(None);
        };
        // A program that is loaded from a binary need not know its parameters.
        plan.build.reload = false;
        let Start::Ready(mut ready) = self.worker_for(&plan)? else {
            return Ok(None);
        };
        let Ok(order) = self.order(&ready.worker, &plan) else {
            return Ok(None);
        };
        let deadline = Deadline::of(&plan, self.timeout, ready.start_seconds);
        let (ending, heard) =
            supervise::follow(&mut ready.worker, &Request::Inspect(order), deadline)?;
        self.keep_if_sound(*ready, &ending);
        Ok(heard.signatures)
    }

    fn keep_if_sound(&mut self, mut ready: Ready, ending: &Ending) {
        ready.requests += 1;
        let now = procfs::resident_bytes(ready.worker.pid());
        let leaks = now
            .zip(ready.start_bytes)
            .is_some_and(|(now, then)| now > then + MOST_GROWTH);
        if *ending == Ending::Answered && !leaks {
            self.ready = Some(ready);
        }
    }

    fn worker_for(&mut self, plan: &Plan) -> Result<Start, Interrupted> {
        if let Some(ready) = self.ready.take().filter(|ready| ready.env == plan.env) {
            return Ok(Start::Ready(ready.into()));
        }
        let mut pauses = RECOVERY
            .iter()
            .filter(|_| self.health.has_worked.get().is_some());
        loop {
            let started = self.start(&plan.env)?;
            let Start::Failed(failure) = &started else {
                self.health.has_worked.get_or_init(|| ());
                return Ok(started);
            };
            // With a case's own variables, the failure says nothing about other cases.
            if !plan.env.is_empty() {
                return Ok(started);
            }
            let Some(pause) = pauses.next() else {
                self.health.broken.get_or_init(|| Outcome::clone(failure));
                return Ok(started);
            };
            thread::sleep(*pause);
            interrupt::check()?;
        }
    }

    fn start(&self, env: &BTreeMap<String, String>) -> Result<Start, Interrupted> {
        let failed = |facts| Ok(Start::Failed(judging::verdict(facts).into()));
        let all = self
            .device
            .stack
            .env
            .clone()
            .into_iter()
            .chain(env.clone())
            .collect();
        let mut worker = match Worker::start(&self.device.driver, &all, self.folder.as_deref()) {
            Ok(worker) => worker,
            Err(error) => {
                return failed(Facts::NoWorker {
                    error: error.to_string(),
                });
            }
        };
        let deadline = Deadline::of_setup(self.timeout, LEAST_FOR_START);
        let trivial = self
            .execute(&mut worker, &TRIVIAL, deadline, false)?
            .outcome;
        if trivial.status != Status::Pass {
            let worked_before = self.health.has_worked.get().is_some();
            return failed(Facts::TrivialKernelFailed {
                trivial: trivial.into(),
                worked_before,
            });
        }
        Ok(Start::Ready(Box::new(Ready {
            start_bytes: procfs::resident_bytes(worker.pid()),
            start_seconds: trivial.seconds.unwrap_or_default(),
            start_messages: trivial.stderr,
            worker,
            env: env.clone(),
            requests: 0,
        })))
    }

    fn order(&self, worker: &Worker, plan: &Plan) -> io::Result<Box<PlanRequest>> {
        let include_folder = header_copies::write_for_worker(plan, worker.scratch())?;
        Ok(Box::new(PlanRequest {
            place: self.device.place,
            plan: plan.clone(),
            include_folder,
        }))
    }

    fn execute(
        &self,
        worker: &mut Worker,
        plan: &Plan,
        deadline: Deadline,
        among_others: bool,
    ) -> Result<Executed, Interrupted> {
        let device = self.device;
        let log = device.is_gpu().then(LogTail::open).flatten();
        let began = Instant::now();
        let (ending, heard) = match self.order(worker, plan) {
            Ok(order) => supervise::follow(worker, &Request::Execute(order), deadline)?,
            Err(error) => (Ending::Unsent(error.to_string()), Transcript::default()),
        };
        let seconds = Some(limits::to_microseconds(began.elapsed().as_secs_f64()));

        let went_as_planned = heard
            .end
            .as_ref()
            .is_some_and(|end| end.is_as_planned(plan));
        let log = log
            .map(|log| log.read(!went_as_planned))
            .unwrap_or_default();
        let card = kernel_log::Card::of(&device.stack, device.pci_address.as_deref());
        let kernel_log = kernel_log::faults(&log, card);
        let attempted = Attempted {
            plan,
            device,
            ending: ending.clone(),
            heard,
            kernel_log,
            among_others,
        };
        let outcome = Outcome {
            seconds,
            ..judging::verdict(Facts::Attempted(attempted.into()))
        };
        Ok(Executed { outcome, ending })
    }
}
