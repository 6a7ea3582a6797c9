//! Has a worker run a case that is an application.

use std::{collections::BTreeMap, io, path::PathBuf};

use super::{
    execution::{Execution, ExecutionEnd},
    process::Worker,
    ready_worker::ReadyWorker,
};
use crate::agent::{
    drivers::Device,
    interposer::libraries_to_preload,
    interrupt::Interrupted,
    judging::{self, Ending, Facts},
    protocol::{
        Request,
        application::{ApplicationRequest, InterposerSetup},
    },
    system::procfs,
    worker::header_copies,
};

/// Whether applications run with the interposer between them and the driver.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum InterposerUse {
    #[default]
    On,
    Off,
}

/// What a worker that has run the trivial kernel has shown of its driver.
pub struct DriverProof {
    pub case_variables: BTreeMap<String, String>,
    pub startup_seconds: f64,
    libraries_to_preload: Vec<PathBuf>,
}

impl DriverProof {
    /// Ends the worker.
    pub fn of(ready: ReadyWorker) -> Self {
        Self {
            libraries_to_preload: libraries_to_preload(procfs::mapped_files(ready.worker.pid())),
            case_variables: ready.case_variables,
            startup_seconds: ready.startup_seconds,
        }
    }
}

/// Runs the application in a worker of its own, which has empty caches.
pub fn run(
    execution: &Execution,
    proof: &DriverProof,
    interposer: InterposerUse,
    task_folder: Option<PathBuf>,
) -> Result<ExecutionEnd, Interrupted> {
    let mut worker = match Worker::start_for_case(execution.device, &execution.plan.env, None) {
        Ok(worker) => worker,
        Err(error) => {
            let error = error.to_string();
            return Ok(ExecutionEnd {
                ending: Ending::NotSent(error.clone()),
                outcome: judging::judge(Facts::WorkerDidNotStart { error }),
            });
        }
    };

    let request = request(
        execution,
        &worker,
        interposer,
        task_folder,
        proof.libraries_to_preload.clone(),
    );
    execution.run_request(&mut worker, request)
}

fn request(
    execution: &Execution,
    worker: &Worker,
    interposer: InterposerUse,
    task_folder: Option<PathBuf>,
    libraries_to_preload: Vec<PathBuf>,
) -> io::Result<Request> {
    let Execution { plan, device, .. } = execution;
    Ok(Request::RunApplication(Box::new(ApplicationRequest {
        application: plan
            .application
            .clone()
            .expect("the case is an application"),
        build: plan.build.clone(),
        include_folder: header_copies::write_for_worker(plan, worker.scratch_folder())?,
        interposer: match interposer {
            InterposerUse::On => Some(interposer_setup(device, task_folder)),
            InterposerUse::Off => None,
        },
        libraries_to_preload,
        turn_folder: execution.turn_folder(worker),
    })))
}

/// A system with OpenCL built in has no driver's library, and no interposer either.
fn interposer_setup(device: &Device, task_folder: Option<PathBuf>) -> InterposerSetup {
    InterposerSetup {
        driver_library: device
            .driver
            .library()
            .map(PathBuf::from)
            .unwrap_or_default(),
        platform_index: device.index.platform,
        device_index: device.index.device,
        device_name: device.stack.device_name.clone(),
        task_folder,
    }
}
