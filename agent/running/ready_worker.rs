//! Starts a worker and proves it with a trivial kernel, so that a driver that can run nothing is
//! blamed for no case.

use std::{collections::BTreeMap, path::Path, sync::LazyLock};

use super::{
    card::{CardAccess, SharedCard},
    deadline::Deadline,
    execution::Execution,
    health::DeviceHealth,
    process::Worker,
};
use crate::{
    agent::{
        drivers::Device,
        interrupt::Interrupted,
        judging::{self, Facts},
        system::procfs,
    },
    corpus,
    model::{Outcome, Plan, Status, limits},
};

/// A worker that has grown by more than this since the trivial kernel is replaced.
const MAX_GROWTH_BYTES: u64 = 512 << 20;

static TRIVIAL_PLAN: LazyLock<Plan> = LazyLock::new(|| {
    let case = corpus::parse_standalone("trivial.cl", include_bytes!("trivial.cl"));
    case.expect("the trivial case is well-formed").plan
});

/// A worker that has run the trivial kernel.
pub struct ReadyWorker {
    pub worker: Worker,
    /// Only a case that sets exactly these variables can use this worker.
    pub case_variables: BTreeMap<String, String>,
    /// The worker has served no request but the trivial kernel.
    pub is_fresh: bool,
    /// The trivial kernel took this long.
    pub startup_seconds: f64,
    /// The worker had this much resident memory after the trivial kernel.
    startup_bytes: Option<u64>,
    /// The driver wrote this as it started, such as that it does not know the processor.
    startup_stderr: Option<String>,
}

pub enum Startup {
    Ready(Box<ReadyWorker>),
    /// This `blocked` outcome says why there is no worker.
    Failed(Box<Outcome>),
}

impl Startup {
    fn failed(facts: Facts) -> Self {
        Self::Failed(Box::new(judging::judge(facts)))
    }
}

impl ReadyWorker {
    /// Starts a worker for cases with these variables, and has it run the trivial kernel.
    pub fn start(
        device: &Device,
        health: &DeviceHealth,
        case_variables: &BTreeMap<String, String>,
        working_folder: Option<&Path>,
        deadline: Deadline,
        card: Option<&SharedCard>,
    ) -> Result<Startup, Interrupted> {
        let mut worker = match Worker::start_for_case(device, case_variables, working_folder) {
            Ok(worker) => worker,
            Err(error) => {
                let error = error.to_string();
                return Ok(Startup::failed(Facts::WorkerDidNotStart { error }));
            }
        };

        let execution = Execution {
            device,
            plan: &TRIVIAL_PLAN,
            deadline,
            shares_machine: false,
            card: card.map(CardAccess::unrecorded),
        };
        let outcome = execution.run(&mut worker)?.outcome;
        if outcome.status != Status::Pass {
            return Ok(Startup::failed(Facts::TrivialKernelFailed {
                trivial: Box::new(outcome),
                worked_before: health.has_worked(),
            }));
        }
        health.mark_as_working();

        Ok(Startup::Ready(Box::new(Self {
            case_variables: case_variables.clone(),
            is_fresh: true,
            startup_seconds: outcome.seconds.unwrap_or_default(),
            startup_bytes: procfs::resident_bytes(worker.pid()),
            startup_stderr: outcome.stderr,
            worker,
        })))
    }

    /// Puts what the driver wrote as it started before the outcome's own stderr.
    pub fn prepend_startup_stderr(&self, outcome: &mut Outcome) {
        if let Some(startup_stderr) = &self.startup_stderr {
            let own_stderr = outcome.stderr.as_deref().unwrap_or_default();
            let both = format!("{startup_stderr}{own_stderr}");
            outcome.stderr = Some(limits::clip_log(both.as_bytes()));
        }
    }

    pub fn has_leaked_memory(&self) -> bool {
        let current_bytes = procfs::resident_bytes(self.worker.pid());
        match (self.startup_bytes, current_bytes) {
            (Some(at_startup), Some(current)) => current > at_startup + MAX_GROWTH_BYTES,
            _ => false,
        }
    }
}
