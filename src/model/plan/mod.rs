//! What to do with a driver, and what it must answer. Every case format becomes a [`Plan`]; the
//! worker executes it, the reproducer prints it as C, and the reducer shrinks it.
//!
//! The JSON form of a Plan, which leaves out defaults, is hashed into the revision. So a field is
//! never renamed or moved, and a new one has a default that is left out.

mod build;
mod data;
mod expected;
pub mod options;
mod parameter;
pub mod preprocessor;
mod printed;
mod requires;
pub mod spirv;
mod step;

use std::collections::BTreeMap;

pub use build::{Build, StandardRange, Via};
pub use data::{Data, Element, Layout, Member, Values};
pub use expected::{Expected, Tolerance};
pub use parameter::Parameter;
pub use printed::{ExpectedStdout, Matching};
pub use requires::{ClVersion, Requires};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
pub use step::{
    Access, Addressing, Arg, ChannelOrder, ChannelType, Filter, HostMemory, Image, ImageKind,
    Launch, Memory, Sampler, Step,
};

use super::{Phase, Revision, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    #[serde(skip_serializing_if = "is_default")]
    pub requires: Requires,
    /// Set for the driver before it is loaded.
    #[serde(skip_serializing_if = "is_default")]
    pub env: BTreeMap<String, String>,
    /// Seconds for one attempt. The build counts, unless it has a deadline of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub timeout: Option<f64>,
    pub build: Build,
    /// Done once after the build: creates the memory that persists.
    #[serde(skip_serializing_if = "is_default")]
    pub setup: Vec<Step>,
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    /// How many more times `steps` is done after the first.
    #[serde(skip_serializing_if = "is_default")]
    pub repeats: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub refusal: Option<ExpectedError>,
}

impl Plan {
    /// Seconds, where neither the case nor the user says.
    pub const TIMEOUT: f64 = 30.0;

    pub fn revision(&self) -> Revision {
        let mut canonical = self.clone();
        canonical.build.lines_before = 0;
        let json = serde_json::to_vec(&canonical).expect("a Plan has only text keys");
        hex::encode(&Sha256::digest(json)[..8]).into()
    }

    /// Whether only an error passes. Such a Plan is launched whatever its sizes.
    pub fn demands_an_error(&self) -> bool {
        self.refusal
            .as_ref()
            .is_some_and(|refusal| !refusal.optional)
    }

    /// Whether it asks for nothing but a build.
    pub fn only_builds(&self) -> bool {
        self.steps.is_empty() && self.refusal.is_none()
    }

    /// Whether it expects values, output or an error.
    pub fn compares(&self) -> bool {
        self.refusal.is_some()
            || self.launches().any(|launch| launch.stdout.is_some())
            || self
                .steps
                .iter()
                .any(|step| matches!(step, Step::Check { .. }))
    }

    /// Whether anything follows the build. A program that had to be refused is not safe to launch.
    pub fn takes_steps(&self) -> bool {
        !self.steps.is_empty()
            && !self
                .refusal
                .as_ref()
                .is_some_and(ExpectedError::forbids_the_build)
    }

    /// All values that the device is given or must give back.
    pub fn data(&self) -> impl Iterator<Item = &Data> {
        self.setup.iter().chain(&self.steps).flat_map(Step::data)
    }

    /// The most bytes that its buffers and images take at one time.
    pub fn memory_at_once(&self) -> usize {
        let mut sizes = BTreeMap::new();
        let mut held = 0_usize;
        let mut most = 0;
        for step in self.setup.iter().chain(&self.steps) {
            if let Step::Create { name, memory } = step {
                let released = sizes.insert(name, memory.own_size()).unwrap_or(0);
                held = held
                    .saturating_sub(released)
                    .saturating_add(memory.own_size());
                most = most.max(held);
            }
        }
        most
    }

    /// All that its launches may have to print.
    pub fn expected_output(&self) -> String {
        let outputs = self
            .launches()
            .flat_map(|launch| &launch.stdout)
            .flat_map(|it| &it.any_of);
        outputs
            .map(|output| String::from_utf8_lossy(output) + "\n")
            .collect()
    }

    pub fn launches(&self) -> impl Iterator<Item = &Launch> {
        self.steps.iter().filter_map(|step| match step {
            Step::Launch(launch) => Some(launch),
            _ => None,
        })
    }
}

/// An OpenCL error that a correct driver answers with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExpectedError {
    /// Names of errors. None means any.
    #[serde(skip_serializing_if = "is_default")]
    pub errors: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub phase: Option<Phase>,
    /// Carrying out the whole Plan with the right results passes as well.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
}

impl ExpectedError {
    /// The compiler or the linker turns the program down.
    pub fn of_build() -> Self {
        let errors = [
            "CL_BUILD_PROGRAM_FAILURE",
            "CL_COMPILE_PROGRAM_FAILURE",
            "CL_LINK_PROGRAM_FAILURE",
        ];
        Self {
            errors: errors.map(String::from).into(),
            ..Self::default()
        }
    }

    /// Whether the error has to come before there is a program to launch.
    fn forbids_the_build(&self) -> bool {
        let of_build = Self::of_build().errors;
        let by_error =
            !self.errors.is_empty() && self.errors.iter().all(|it| of_build.contains(it));
        !self.optional && (by_error || self.phase.is_some_and(|phase| phase < Phase::Launch))
    }

    pub fn accepts(&self, error: &str, phase: Phase) -> bool {
        (self.errors.is_empty() || self.errors.iter().any(|name| name == error))
            && self.phase.is_none_or(|expected| expected == phase)
    }

    /// For "expected ...".
    pub fn describe(&self) -> String {
        let errors = match self.errors.as_slice() {
            [] => "an error".to_owned(),
            names if names == Self::of_build().errors => "a refused build".to_owned(),
            names => names.join(" or "),
        };
        match self.phase {
            Some(phase) => format!("{errors} in the {phase} phase"),
            None => errors,
        }
    }
}
