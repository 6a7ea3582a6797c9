//! How far a worker got with a Plan, and why it stopped.
//!
//! These are only facts. The `judging` module decides what they mean.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{
    Mismatch, Phase, Plan, cl_error,
    plan::{ChannelOrder, ChannelType, LogMismatch},
};

/// How a pass ended. A worker makes one pass over a Plan for each set of build options, and reports
/// the last pass that it made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlanEnd {
    /// The pass built the program with these options.
    pub options: String,
    pub phase: Phase,
    /// This is `None` if the worker did every step.
    pub stop: Option<Stop>,
    pub kernel_seconds: Option<f64>,
}

impl PlanEnd {
    /// Returns whether the driver did just what the Plan expects, which may be to give an error.
    pub fn went_as_planned(&self, plan: &Plan) -> bool {
        match &self.stop {
            None => !plan.requires_error(),
            Some(Stop::Error(error)) => self.is_expected_error(error, plan),
            Some(_) => false,
        }
    }

    fn is_expected_error(&self, error: &CallError, plan: &Plan) -> bool {
        let Some(expected) = &plan.expected_error else {
            return false;
        };
        let is_answer_to_case = error.reached_the_driver() && self.phase != Phase::Setup;
        is_answer_to_case && expected.accepts(&error.name(), self.phase)
    }
}

/// Why a worker did not carry out a Plan to its end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Stop {
    /// An OpenCL call failed.
    Error(CallError),
    /// A buffer or an image does not hold what the case expects.
    WrongValues(Mismatch),
    /// All else went as planned, but the build log is not what the case expects.
    WrongLog(LogMismatch),
    /// `clLinkProgram` gave neither an error nor a program.
    NoProgram,
    /// The worker did not find the device again. The text says why.
    NoDevice(String),
    /// The worker could not enter the folder with the headers. The text says why.
    NoIncludeFolder(String),
    /// The case gives a kernel more or fewer arguments than it takes.
    WrongArgumentCount {
        kernel: String,
        expected: usize,
        given: usize,
    },
    /// The driver allows this kernel only smaller work-groups than the case needs.
    GroupTooLarge { needed: usize, allowed: usize },
    /// The kernel needs more bytes of local memory than the device has.
    TooMuchLocalMemory { needed: u64, available: u64 },
    /// The device has no images of this format.
    NoImageFormat {
        order: ChannelOrder,
        channel: ChannelType,
    },
    /// The machine has too little free memory for a large buffer or image of this many bytes.
    HostMemoryShort { size: usize },
    /// The driver gives no binary to load the program from.
    NoBinary,
    /// The program's binary has this many bytes, which is more than the worker will hold.
    BinaryTooLarge(usize),
    /// This text has a NUL in it, so it cannot be handed to a driver.
    NulInText(String),
}

impl Stop {
    /// Returns whether the worker stopped because the device lacks something. In that case nothing
    /// has gone wrong in the driver.
    pub fn is_missing_capability(&self) -> bool {
        matches!(
            self,
            Self::GroupTooLarge { .. }
                | Self::TooMuchLocalMemory { .. }
                | Self::NoImageFormat { .. }
                | Self::NoBinary
        )
    }
}

/// An OpenCL call that failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallError {
    pub function: String,
    pub code: i32,
    pub purpose: CallPurpose,
}

/// What a failed call was for. Only those purposes are told apart that can decide who is to blame.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum CallPurpose {
    Other,
    CreateMemory,
    CreateKernel {
        kernel: String,
    },
    SetArgument {
        kernel: String,
        index: u32,
    },
    Enqueue {
        /// The launch has this index among the Plan's steps.
        step_index: usize,
        /// This is the kernel's `reqd_work_group_size`, if it has one.
        required_group_size: Option<[usize; 3]>,
    },
}

impl CallError {
    /// This code means that the function is not there to be called. No driver returns it.
    pub const FUNCTION_MISSING: i32 = -2001;

    /// Returns the name of the code, such as `CL_INVALID_VALUE`.
    pub fn name(&self) -> String {
        cl_error::name(self.code)
    }

    pub fn reached_the_driver(&self) -> bool {
        self.code != Self::FUNCTION_MISSING
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.reached_the_driver() {
            write!(f, "{} returned {}", self.function, self.name())
        } else {
            write!(f, "this system's OpenCL lacks {}", self.function)
        }
    }
}
