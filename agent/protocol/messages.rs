//! The requests that the agent sends to a worker, and the events that the worker sends back.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{
    application::{ApplicationEnd, ApplicationRequest},
    devices::{DeviceIndex, DeviceList},
    stop::PlanEnd,
};
use crate::{
    model::{Phase, Plan},
    opencl_c::signatures::Signatures,
};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The worker lists the driver's devices, and answers with [`Event::DevicesListed`].
    List,
    /// The worker carries out the Plan, and answers with [`Event::PlanEnded`].
    Execute(Box<PlanRequest>),
    /// The worker builds the program and asks the driver for the parameters of its kernels. It
    /// launches nothing, and answers with [`Event::KernelsInspected`].
    Inspect(Box<PlanRequest>),
    /// The worker runs the application, and answers with [`Event::ApplicationEnded`].
    RunApplication(Box<ApplicationRequest>),
}

#[derive(Serialize, Deserialize)]
pub struct PlanRequest {
    pub device_index: DeviceIndex,
    pub plan: Plan,
    /// This folder holds the copies of the case's headers, if the build may read files.
    pub include_folder: Option<PathBuf>,
    /// If this is set, each check writes what it has read into this folder, and compares nothing.
    pub reading_folder: Option<PathBuf>,
    /// If this is set, the worker asks in this folder for its turn on the GPU, once it has built.
    pub turn_folder: Option<PathBuf>,
}

/// Returns the file for the bytes that the check at this step has read.
pub fn reading_file(reading_folder: &Path, step_index: usize) -> PathBuf {
    reading_folder.join(format!("step-{step_index}.bin"))
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    DevicesListed(DeviceList),
    KernelsInspected(Signatures),
    PhaseEntered(Phase),
    /// From now on, the worker runs the code of this actor.
    ActorChanged(Actor),
    /// The driver has run a kernel or filled a buffer of the worker, so it may have written where
    /// it should not.
    DriverWrote,
    /// The text holds all build logs so far, and replaces that of the previous such event.
    BuildLog(String),
    /// A build has ended, with or without success.
    BuildEnded {
        seconds: f64,
    },
    /// A call has failed, and the worker can get little more memory.
    MemoryShort,
    /// The worker is done with the Plan. It sends this before it releases any OpenCL object.
    PlanEnded(Box<PlanEnd>),
    /// The application will run without the interposer, for this reason.
    InterposerUnavailable(String),
    /// From now on, the time of this process counts as the driver's.
    ApplicationStarted {
        pid: u32,
    },
    ApplicationEnded(ApplicationEnd),
    /// The worker has released its objects, and is ready for the next request.
    Released,
    /// The code of clmatrix has panicked, which is never the driver's fault.
    Panicked(String),
}

/// Whose code a worker is running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Actor {
    #[default]
    Clmatrix,
    Driver,
}
