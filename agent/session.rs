//! Attempts on one device, in a worker that is reused while it stays sound.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{LazyLock, OnceLock},
    thread,
    time::{Duration, Instant},
};

use super::{
    deadline::{Deadline, Overrun},
    discovery::Device,
    fitness, includes,
    interrupt::{self, Interrupted},
    process::Worker,
    protocol::Request,
    supervise::{self, Ending, Transcript},
    system::{os::LogTail, procfs},
    verdict,
};
use crate::{
    corpus,
    model::{Attempt, Outcome, Phase, Plan, Status},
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
    device: &'a Device,
    health: &'a Health,
    /// `--timeout`
    timeout: Option<f64>,
    /// Where the next worker starts, so that a driver's dumps land there.
    pub folder: Option<PathBuf>,
    ready: Option<Ready>,
}

/// A worker that has run the trivial kernel.
struct Ready {
    worker: Worker,
    env: BTreeMap<String, String>,
    start_seconds: f64,
    start_bytes: Option<u64>,
    cases: usize,
}

pub struct Tried {
    pub attempt: Attempt,
    /// It hung, but may only have been short of a processor.
    pub crowded: bool,
}

impl<'a> Session<'a> {
    pub fn new(device: &'a Device, health: &'a Health, timeout: Option<f64>) -> Self {
        Self { device, health, timeout, folder: None, ready: None }
    }

    /// The next attempt gets a fresh worker.
    pub fn refresh(&mut self) {
        self.ready = None;
    }

    pub fn attempt(&mut self, plan: &Plan) -> Result<Tried, Interrupted> {
        let untried =
            |outcome| Ok(Tried { attempt: Attempt { fresh: true, outcome }, crowded: false });
        if let Some(broken) = self.health.broken() {
            return untried(broken.clone());
        }
        let plan = match fitness::fit(plan, self.device) {
            Ok(plan) => plan,
            Err(lack) => return untried(Outcome::new(Status::Skip, Phase::Setup, lack)),
        };
        let mut ready = match self.ready.take().filter(|ready| ready.env == plan.env) {
            Some(ready) => ready,
            None => match self.start(&plan.env)? {
                Ok(ready) => ready,
                Err(blocked) => return untried(*blocked),
            },
        };
        let deadline = Deadline::of(&plan, self.timeout, ready.start_seconds);
        let (outcome, ending) = self.execute(&mut ready.worker, &plan, deadline)?;
        let attempt = Attempt { fresh: ready.cases == 0, outcome };
        ready.cases += 1;
        let now = procfs::resident_bytes(ready.worker.pid());
        let leaks = now.zip(ready.start_bytes).is_some_and(|(now, then)| now > then + MOST_GROWTH);
        if matches!(ending, Ending::Answered) && !leaks {
            self.ready = Some(ready);
        }
        let crowded = matches!(ending, Ending::Overran(Overrun::Late { crowded: true, .. }));
        Ok(Tried { crowded: crowded && attempt.outcome.status == Status::Hang, attempt })
    }

    /// A ready worker, or the `blocked` outcome that says why there is none.
    fn start(
        &self,
        env: &BTreeMap<String, String>,
    ) -> Result<Result<Ready, Box<Outcome>>, Interrupted> {
        let mut pauses = RECOVERY.iter().filter(|_| self.health.has_worked.get().is_some());
        loop {
            let failure = match self.start_once(env)? {
                Ok(ready) => {
                    self.health.has_worked.get_or_init(|| ());
                    return Ok(Ok(ready));
                }
                Err(failure) => failure,
            };
            match pauses.next() {
                Some(pause) if env.is_empty() => thread::sleep(*pause),
                // With a case's own variables, the failure says nothing about other cases.
                _ if !env.is_empty() => return Ok(Err(failure)),
                _ => return Ok(Err(self.health.broken.get_or_init(|| *failure).clone().into())),
            }
            interrupt::check()?;
        }
    }

    fn start_once(
        &self,
        env: &BTreeMap<String, String>,
    ) -> Result<Result<Ready, Box<Outcome>>, Interrupted> {
        let all = self.device.stack.env.clone().into_iter().chain(env.clone()).collect();
        let mut worker = match Worker::start(&self.device.driver, &all, self.folder.as_deref()) {
            Ok(worker) => worker,
            Err(error) => {
                let why = format!("cannot start a worker: {error}");
                return Ok(Err(Outcome::new(Status::Blocked, Phase::Setup, why).into()));
            }
        };
        let deadline = Deadline::of_setup(self.timeout, LEAST_FOR_START);
        let (outcome, _) = self.execute(&mut worker, &TRIVIAL, deadline)?;
        if outcome.status != Status::Pass {
            return Ok(Err(self.unusable(outcome).into()));
        }
        let start_bytes = procfs::resident_bytes(worker.pid());
        let start_seconds = outcome.seconds.unwrap_or_default();
        Ok(Ok(Ready { worker, env: env.clone(), start_seconds, start_bytes, cases: 0 }))
    }

    fn unusable(&self, trivial: Outcome) -> Outcome {
        let said = trivial.message.as_deref().unwrap_or_default();
        let message = if self.health.has_worked.get().is_some() {
            format!("the driver no longer runs a trivial kernel ({said}). Reset the GPU or reboot")
        } else {
            format!(
                "the driver cannot run a trivial kernel ({said}). Check that it is installed whole, \
                 that it supports this hardware, and that the temporary folder has room"
            )
        };
        let (log, stderr, error) = (trivial.log, trivial.stderr, trivial.error);
        Outcome { log, stderr, error, ..Outcome::new(Status::Blocked, Phase::Setup, message) }
    }

    fn execute(
        &self,
        worker: &mut Worker,
        plan: &Plan,
        deadline: Deadline,
    ) -> Result<(Outcome, Ending), Interrupted> {
        let log = self.device.is_gpu().then(LogTail::open).flatten();
        let began = Instant::now();
        let (ending, heard) = match includes::write_for_worker(plan, worker.scratch()) {
            Ok(include_folder) => {
                let (place, plan) = (self.device.place, plan.clone().into());
                supervise::follow(
                    worker,
                    &Request::Execute { place, plan, include_folder },
                    deadline,
                )?
            }
            Err(error) => (Ending::Unsent(error), Transcript::default()),
        };
        let seconds = Some(verdict::to_microseconds(began.elapsed().as_secs_f64()));
        let passed = heard.outcome.as_ref().is_some_and(|said| said.status == Status::Pass);
        let log = log.map(|log| log.read(!passed)).unwrap_or_default();
        Ok((Outcome { seconds, ..verdict::conclude(plan, &ending, heard, &log) }, ending))
    }
}
