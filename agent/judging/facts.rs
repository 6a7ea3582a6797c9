//! The input of judging: all that is known of a case on a device before it has a verdict.

use std::time::Duration;

use crate::{
    agent::{
        drivers::Device,
        interposer::Observation,
        protocol::{Actor, DeviceList, application::ApplicationEnd, stop::PlanEnd},
    },
    model::{Lockup, Mismatch, Outcome, Phase, Plan},
    opencl_c::signatures::Signatures,
};

/// What happened to a case on a device.
pub enum Facts<'a> {
    /// A worker was asked to run the case.
    Attempted(Box<AttemptFacts<'a>>),
    /// The case asks for something that OpenCL does not allow.
    InvalidCase { mistake: String },
    /// The case needs something that the device does not have.
    MissingCapability { reason: String },
    /// The device is a GPU, and the case's tags say that it can lock a machine.
    TaggedAsRisky,
    /// The device is a GPU, and Oclgrind has found undefined behaviour in the case.
    UndefinedOnGpu,
    /// The case was not run, because the machine went down when it ran earlier.
    LockedUpBefore(Lockup),
    /// The worker's process could not be started.
    WorkerDidNotStart { error: String },
    /// The bytes that a worker was to hand back did not arrive.
    MemoryNotReturned { error: String },
    /// A new worker could not run the trivial kernel, so it was not given the case.
    TrivialKernelFailed {
        trivial: Box<Outcome>,
        worked_before: bool,
    },
    /// The journal shows that the case was running when the machine went down.
    MachineWentDown(LockupEvidence),
}

/// The facts of one attempt, in which a worker was asked to carry out a Plan.
pub struct AttemptFacts<'a> {
    pub plan: &'a Plan,
    pub device: &'a Device,
    pub ending: Ending,
    pub transcript: Transcript,
    /// The system logged these faults and resets of the GPU during the attempt.
    pub kernel_log: Option<String>,
    /// Other workers of the run were using the machine during the attempt.
    pub ran_among_others: bool,
}

/// What is known, after a reboot, of a case that was running when the machine went down.
pub struct LockupEvidence {
    /// No other case was running at the time.
    pub ran_alone: bool,
    /// The case had been blamed for a lock-up before.
    pub was_retry: bool,
    /// An edited form of the case was running, such as a candidate of the reducer.
    pub was_edited: bool,
    /// The system logged these faults and resets of the GPU before it went down.
    pub kernel_log: Option<String>,
}

/// How a request to a worker ended. The worker can be used again only after `Answered`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Answered,
    Died(Death),
    /// The worker ran out of time, and was killed.
    TimedOut(TimeoutCause),
    /// The request could not be prepared. The text says why.
    NotSent(String),
    /// The time of the whole command was up, so the worker was killed.
    CutOff,
}

/// How a worker's process ended before it had answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Death {
    /// This is the signal or the exit code, such as `SIGSEGV` or `exit code 1`.
    pub cause: String,
    /// A user, a resource limit or a shortage of memory ended the worker, and not its own code.
    pub was_killed_from_outside: bool,
}

/// Why a worker ran out of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeoutCause {
    /// The driver had all its time, and did not finish.
    DriverLate { limit: Duration },
    /// The worker hardly got a processor, or kept on printing.
    Starved,
    /// clmatrix itself did not finish making or comparing the data.
    OwnWork,
}

/// All that a worker reported and printed during one request.
#[derive(Default)]
pub struct Transcript {
    /// This is the answer to a request to list the devices.
    pub device_list: Option<DeviceList>,
    /// This is the answer to a request to inspect the kernels.
    pub signatures: Option<Signatures>,
    /// The worker entered this phase last.
    pub phase: Option<Phase>,
    /// This says whose code the worker was running last.
    pub actor: Actor,
    /// The driver ran a kernel or filled a buffer of the worker, so it may have damaged memory.
    pub driver_wrote: bool,
    /// The worker could get little more memory at the moment when something went wrong.
    pub was_memory_short: bool,
    /// This holds the logs of all builds.
    pub build_log: Option<String>,
    pub build_seconds: Option<f64>,
    /// This is the answer to a request to execute a Plan.
    pub plan_end: Option<PlanEnd>,
    /// This is the answer to a request to run an application.
    pub application_end: Option<ApplicationEnd>,
    /// The interposer saw this of the application.
    pub observation: Option<Observation>,
    /// The interposer could not be installed, for this reason.
    pub why_unobserved: Option<String>,
    /// The worker's own code panicked with this message.
    pub panic: Option<String>,
    /// This describes the first launch that did not print what the case expects.
    pub stdout_mismatch: Option<Mismatch>,
    pub stdout: Option<String>,
    pub stderr: Option<String>,
    pub backtrace: Option<String>,
}
