//! Runs the jobs of all devices. It only emits events; recording and printing listen to those.

use std::{
    collections::VecDeque,
    fs, mem,
    num::NonZero,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use anyhow::{Context, Result};
use itertools::Itertools;
use parking_lot::Mutex;

use super::{
    application::InterposerUse,
    card::{CardAccess, SharedCard, TurnEvent},
    confirm::{Confirmation, confirm},
    health::DeviceHealth,
    lanes::{DeviceLoad, Lane, plan_lanes},
    schedule::Job,
    session::Session,
    test_suite,
};
use crate::{
    agent::{
        drivers::Device,
        interrupt::{self, Interrupted},
    },
    model::{Case, CaseResult, Outcome},
};

/// The time of a case with this tag is what it is about, so it runs alone.
const TIMING_TAG: &str = "timing";

#[derive(Clone, Default)]
pub struct RunSettings {
    /// Each GPU has this many workers, and so have all other devices together (`--jobs`).
    pub max_parallel_cases: Option<NonZero<usize>>,
    /// This is the value of `--timeout`, in seconds.
    pub timeout: Option<f64>,
    /// Every case gets a new worker (`--fresh`).
    pub always_fresh_worker: bool,
    /// Every case gets a new worker, which starts in a folder of its own under this (`--dumps`).
    pub dumps_folder: Option<PathBuf>,
    pub interposer: InterposerUse,
}

type JobQueue<'a> = Mutex<VecDeque<Job<'a>>>;

/// The jobs that one device has still to start.
pub struct DeviceQueue<'a> {
    pub device: &'a Device,
    health: Arc<DeviceHealth>,
    /// These may run while other workers use the machine.
    parallel_jobs: JobQueue<'a>,
    /// These run last, one at a time.
    solo_jobs: JobQueue<'a>,
}

impl<'a> DeviceQueue<'a> {
    /// The jobs start in the given order.
    pub fn new(device: &'a Device, jobs: Vec<Job<'a>>) -> Self {
        let needs_machine = |job: &Job| {
            // Two copies of a command could write the same files.
            let is_command = job.case.plan.command_line().is_some();
            is_command || job.is_lockup_retry || job.case.has_tag(TIMING_TAG)
        };
        let (solo_jobs, parallel_jobs) = jobs.into_iter().partition(needs_machine);
        Self {
            device,
            health: Arc::default(),
            parallel_jobs: Mutex::new(parallel_jobs),
            solo_jobs: Mutex::new(solo_jobs),
        }
    }

    /// Returns why the device was given up during the run, if it was.
    pub fn startup_failure(&self) -> Option<&Outcome> {
        self.health.startup_failure()
    }

    fn load(&self) -> DeviceLoad<'a> {
        DeviceLoad {
            device: self.device,
            job_count: self.parallel_jobs.lock().len(),
        }
    }
}

/// Receives the runner's events, on the threads that run the cases. An error ends the run.
///
/// `device_index` is the position of the device's queue among those given to [`run`].
pub trait CaseListener: Sync {
    fn case_starting(&self, device_index: usize, job: &Job) -> Result<()>;

    /// The case's turn on a shared GPU begins or ends. It begins only once this has returned.
    fn turn_changing(&self, device_index: usize, case: &Case, event: TurnEvent) -> Result<()>;

    /// The case has stopped without a result, and will start again later.
    fn case_postponed(&self, device_index: usize, case: &Case) -> Result<()>;

    /// The listener may use the session for more attempts at the case.
    fn case_finished(
        &self,
        device_index: usize,
        job: &Job,
        result: CaseResult,
        session: &mut Session,
    ) -> Result<()>;

    /// The command has finished, and this is the result of one of its tests.
    fn test_finished(&self, device_index: usize, command: &Case, result: CaseResult) -> Result<()>;
}

/// Runs every job of every queue: first in parallel lanes, and then those that must run alone.
pub fn run(
    queues: &[DeviceQueue],
    settings: &RunSettings,
    listener: &impl CaseListener,
) -> Result<()> {
    let loads = queues.iter().map(DeviceQueue::load).collect_vec();
    let lanes = plan_lanes(&loads, settings.max_parallel_cases);
    let runner = Runner {
        queues,
        settings,
        listener,
        active_lanes: AtomicUsize::new(lanes.len()),
    };

    runner.run_lanes(&lanes)?;
    for (device_index, queue) in queues.iter().enumerate() {
        // Lanes leave jobs behind if their card has refused a worker.
        runner.run_jobs(device_index, &queue.parallel_jobs, None)?;
        runner.run_jobs(device_index, &queue.solo_jobs, None)?;
    }
    Ok(())
}

struct Runner<'run, 'case, L> {
    queues: &'run [DeviceQueue<'case>],
    settings: &'run RunSettings,
    listener: &'run L,
    active_lanes: AtomicUsize,
}

impl<'case, L: CaseListener> Runner<'_, 'case, L> {
    fn run_lanes(&self, lanes: &[Lane]) -> Result<()> {
        let errors = thread::scope(|scope| {
            let threads = lanes
                .iter()
                .map(|lane| scope.spawn(|| self.run_lane(lane)))
                .collect_vec();
            threads
                .into_iter()
                .filter_map(|thread| thread.join().expect("a lane does not panic").err())
                .collect_vec()
        });

        // The error that stopped the other lanes says more than their interruption.
        let cause = errors
            .into_iter()
            .find_or_first(|error| !error.is::<Interrupted>());
        match cause {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// An error in one lane interrupts all the others.
    fn run_lane(&self, lane: &Lane) -> Result<()> {
        let result = lane.device_indices.iter().try_for_each(|&device_index| {
            let jobs = &self.queues[device_index].parallel_jobs;
            self.run_jobs(device_index, jobs, lane.card.as_deref())
        });

        self.active_lanes.fetch_sub(1, Ordering::Relaxed);
        if result.is_err() {
            interrupt::raise();
        }
        result
    }

    /// Runs jobs in one session until none is left. Other lanes may take from the same queue.
    fn run_jobs(
        &self,
        device_index: usize,
        jobs: &JobQueue<'case>,
        card: Option<&SharedCard>,
    ) -> Result<()> {
        let queue = &self.queues[device_index];
        let health = Arc::clone(&queue.health);
        let mut session = Session::new(queue.device, health, self.settings.timeout);
        session.interposer = self.settings.interposer;
        while !card.is_some_and(SharedCard::refuses_workers) {
            // The lock is released at the end of this statement, before the case runs.
            let Some(mut job) = jobs.lock().pop_front() else {
                break;
            };
            interrupt::check()?;

            let case = job.case;
            let on_turn =
                Arc::new(move |event| self.listener.turn_changing(device_index, case, event));
            session.card = card.map(|card| CardAccess { card, on_turn });
            job.takes_turns = card.is_some();
            self.run_job(device_index, job, &mut session)?;
        }
        Ok(())
    }

    fn run_job(
        &self,
        device_index: usize,
        mut job: Job<'case>,
        session: &mut Session,
    ) -> Result<()> {
        let case = job.case;
        if let Some(root) = &self.settings.dumps_folder {
            session.working_folder = Some(create_dump_folder(root, device_index, case)?);
        }
        if self.settings.always_fresh_worker || session.working_folder.is_some() {
            session.discard_worker();
        }

        self.listener.case_starting(device_index, &job)?;
        session.shares_machine = self.active_lanes.load(Ordering::Relaxed) > 1;
        if let Some(report) = case.plan.junit_path() {
            return self.run_test_suite(device_index, &job, &report, session);
        }
        match confirm(session, &case.plan, mem::take(&mut job.earlier_attempts))? {
            Confirmation::Done {
                outcome,
                earlier_attempts,
            } => {
                let result = CaseResult {
                    attempts: earlier_attempts,
                    ..CaseResult::new(case.id().clone(), case.revision().clone(), *outcome)
                };
                self.listener
                    .case_finished(device_index, &job, result, session)
            }
            Confirmation::Postponed { attempts } => {
                self.listener.case_postponed(device_index, case)?;
                job.earlier_attempts = attempts;
                self.queues[device_index].solo_jobs.lock().push_front(job);
                Ok(())
            }
        }
    }

    fn run_test_suite(
        &self,
        device_index: usize,
        job: &Job,
        report: &Path,
        session: &mut Session,
    ) -> Result<()> {
        let results = test_suite::run(session, job.case, report)?;
        self.listener
            .case_finished(device_index, job, results.command, session)?;
        for test in results.tests {
            self.listener.test_finished(device_index, job.case, test)?;
        }
        Ok(())
    }
}

fn create_dump_folder(root: &Path, device_index: usize, case: &Case) -> Result<PathBuf> {
    let folder = root
        .join(format!("device-{}", device_index + 1))
        .join(case.id().as_str());
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}
