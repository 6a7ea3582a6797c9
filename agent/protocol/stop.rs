//! What a worker reports of a pass over a Plan. These are facts; `judge` says what they mean.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{
    Mismatch, Phase, Plan, cl_error,
    plan::{ChannelOrder, ChannelType},
};

/// How the last pass that was made over a Plan ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PassEnd {
    /// The build options of that pass.
    pub options: String,
    pub phase: Phase,
    /// There is none if every step was done.
    pub stop: Option<Stop>,
    pub kernel_seconds: Option<f64>,
}

impl PassEnd {
    /// Whether the driver did just what the Plan asks for, which may be to refuse it.
    pub fn is_as_planned(&self, plan: &Plan) -> bool {
        match &self.stop {
            None => !plan.demands_an_error(),
            Some(Stop::Error(error)) => {
                let is_an_answer = error.reached_the_driver() && self.phase != Phase::Setup;
                let mut refusal = plan.refusal.iter();
                is_an_answer && refusal.any(|refusal| refusal.accepts(&error.name(), self.phase))
            }
            Some(_) => false,
        }
    }
}

/// Why a Plan was not carried out to its end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Stop {
    Error(CallError),
    WrongValues(Mismatch),
    /// `clLinkProgram` gave neither an error nor a program.
    NoProgram,
    /// The text says why the device was not found again.
    NoDevice(String),
    /// The worker could not enter the folder with the headers, for this reason.
    NoIncludeFolder(String),
    ArgumentCount {
        kernel: String,
        takes: usize,
        given: usize,
    },
    GroupTooLarge {
        needs: usize,
        allowed: usize,
    },
    TooMuchLocalMemory {
        needs: u64,
        has: u64,
    },
    NoImageFormat {
        order: ChannelOrder,
        channel: ChannelType,
    },
    NoBinary,
    BinaryTooLarge(usize),
    /// This text cannot be handed to a driver.
    Nul(String),
}

impl Stop {
    /// Whether the worker stopped of its own accord, with nothing having gone wrong in the driver.
    pub fn is_a_lack(&self) -> bool {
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
    pub call: String,
    pub code: i32,
    pub task: Task,
}

/// What a call was for, where that can decide whose fault its error is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    Other,
    CreateMemory,
    CreateKernel {
        kernel: String,
    },
    SetArgument {
        kernel: String,
        index: u32,
    },
    /// `step` is the launch's index among the Plan's steps.
    Enqueue {
        step: usize,
        required_group: Option<[usize; 3]>,
    },
}

impl CallError {
    /// No driver returns this code: the function is not there to be called.
    pub const MISSING: i32 = -2001;

    pub fn name(&self) -> String {
        cl_error::name(self.code)
    }

    pub fn reached_the_driver(&self) -> bool {
        self.code != Self::MISSING
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.reached_the_driver() {
            write!(f, "{} returned {}", self.call, self.name())
        } else {
            write!(f, "this system's OpenCL lacks {}", self.call)
        }
    }
}
