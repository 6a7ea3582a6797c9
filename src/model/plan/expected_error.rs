//! The OpenCL error that a case expects from a correct driver.

use serde::{Deserialize, Serialize};

use crate::model::{Phase, is_default};

/// The compiler or the linker rejects a program with one of these errors.
const BUILD_ERRORS: [&str; 3] = [
    "CL_BUILD_PROGRAM_FAILURE",
    "CL_COMPILE_PROGRAM_FAILURE",
    "CL_LINK_PROGRAM_FAILURE",
];

/// An OpenCL error with which a correct driver answers a Plan.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExpectedError {
    /// The error must have one of these names. An empty list accepts any error.
    #[serde(skip_serializing_if = "is_default")]
    pub errors: Vec<String>,
    /// The error must come in this phase. `None` accepts any phase.
    #[serde(skip_serializing_if = "is_default")]
    pub phase: Option<Phase>,
    /// If the error is optional, a driver also passes by carrying out the whole Plan correctly.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
}

impl ExpectedError {
    /// Expects the compiler or the linker to reject the program.
    pub fn build_failure() -> Self {
        Self {
            errors: BUILD_ERRORS.map(String::from).into(),
            ..Self::default()
        }
    }

    /// Returns whether the error has to come before there is a program to launch.
    pub(super) fn is_required_before_launch(&self) -> bool {
        let is_build_error = |name: &String| BUILD_ERRORS.contains(&name.as_str());
        let has_only_build_errors =
            !self.errors.is_empty() && self.errors.iter().all(is_build_error);
        let has_early_phase = self.phase.is_some_and(|phase| phase < Phase::Launch);

        !self.optional && (has_only_build_errors || has_early_phase)
    }

    /// Returns whether the error of this name, in this phase, is the expected one.
    pub fn accepts(&self, error: &str, phase: Phase) -> bool {
        let name_matches = self.errors.is_empty() || self.errors.iter().any(|name| name == error);
        let phase_matches = self.phase.is_none_or(|expected| expected == phase);
        name_matches && phase_matches
    }

    /// Returns the words that follow "expected" in a message: `an error in the build phase`.
    pub fn describe(&self) -> String {
        let errors = if self.errors.is_empty() {
            "an error".to_owned()
        } else if self.errors == BUILD_ERRORS {
            "a refused build".to_owned()
        } else {
            self.errors.join(" or ")
        };

        match self.phase {
            Some(phase) => format!("{errors} in the {phase} phase"),
            None => errors,
        }
    }
}
