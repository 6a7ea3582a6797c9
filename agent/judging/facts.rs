//! All that can be known of a case on a device, before anybody has judged it.

use std::time::Duration;

use crate::{
    agent::{
        drivers::Device,
        protocol::{Actor, DeviceList, stop::PassEnd},
    },
    model::{Lockup, Mismatch, Outcome, Phase, Plan},
    opencl_c::signatures::Signatures,
};

pub enum Facts<'a> {
    Attempted(Box<Attempted<'a>>),
    InvalidCase {
        mistake: String,
    },
    DeviceLacks {
        reason: String,
    },
    /// The device is a GPU, and the case's tags say that it can lock a machine.
    TaggedAsRisky,
    /// The device is a GPU, and Oclgrind has found undefined behaviour in the case.
    UndefinedOnGpu,
    LockedUpBefore(Lockup),
    NoWorker {
        error: String,
    },
    TrivialKernelFailed {
        trivial: Box<Outcome>,
        worked_before: bool,
    },
    MachineWentDown(LockupEvidence),
}

/// A worker was asked to carry out a Plan.
pub struct Attempted<'a> {
    pub plan: &'a Plan,
    pub device: &'a Device,
    pub ending: Ending,
    pub heard: Transcript,
    /// What the system logged of this card's trouble meanwhile.
    pub kernel_log: Option<String>,
    /// Other workers of this run were using the machine meanwhile.
    pub among_others: bool,
}

/// What is known, after a reboot, of a case that was running when the machine went down.
pub struct LockupEvidence {
    pub ran_alone: bool,
    /// It had been blamed for a lock-up before.
    pub was_retry: bool,
    /// What ran was an edited form of the case, such as a candidate of the reducer.
    pub was_variant: bool,
    pub kernel_log: Option<String>,
}

/// How a request ended. After any but the first, the worker is dead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Answered,
    Died(Death),
    Overran(Overrun),
    /// The request could not be prepared, for this reason.
    Unsent(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Death {
    /// `SIGSEGV`, or `exit code 1`.
    pub cause: String,
    /// A user, a resource limit or a shortage of memory ended the worker, and not its own code.
    pub from_outside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    /// The driver has had all its time.
    Late { limit: Duration },
    /// The worker hardly got a processor, or kept on printing.
    Starved,
    /// clmatrix itself did not finish making or comparing the data.
    OwnWork,
}

/// All that a worker said and wrote during one request.
#[derive(Default)]
pub struct Transcript {
    pub listing: Option<DeviceList>,
    pub signatures: Option<Signatures>,
    pub phase: Option<Phase>,
    pub at_work: Actor,
    /// The driver has run a kernel, or filled memory of ours.
    pub driver_wrote: bool,
    pub memory_short: bool,
    pub log: Option<String>,
    pub build_seconds: Option<f64>,
    pub end: Option<PassEnd>,
    pub panic: Option<String>,
    /// Of the first launch that printed something else than it should.
    pub misprint: Option<Mismatch>,
    pub stdout: Option<String>,
    pub stderr: Option<String>,
    pub backtrace: Option<String>,
}
