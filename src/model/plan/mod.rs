//! A [`Plan`] says what to do with a driver, and what the driver must answer.
//!
//! Every case format becomes a Plan. The worker executes it, the reproducer prints it as C, and the
//! reducer shrinks it.
//!
//! A Plan's JSON, which leaves out defaults, is hashed into the case's revision. So the fields of
//! every type in this folder keep their order and their serialised names, and a new field needs a
//! default that is left out. Otherwise every stored result would lose its case.

mod application;
mod build;
mod cl_version;
mod data;
mod data_bytes;
mod element;
mod expected_error;
mod expected_log;
mod expected_stdout;
mod expected_values;
mod image;
mod launch;
mod layout;
mod memory;
mod option_words;
pub mod options;
mod parameter;
pub mod preprocessor;
mod raw_bytes;
mod requires;
pub mod spirv;
mod step;
mod tolerance;

use std::{collections::BTreeMap, path::PathBuf};

pub use application::{Application, CommandLine, Program};
pub use build::{Build, BuildMethod, StandardRange};
pub use cl_version::ClVersion;
pub use data::{Data, Values};
pub use element::Element;
pub use expected_error::ExpectedError;
pub use expected_log::{ExpectedLog, LogMismatch};
pub use expected_stdout::{ExpectedStdout, StdoutMatching};
pub use expected_values::{ExpectedValues, PiecewiseComparison};
pub use image::{Addressing, ChannelOrder, ChannelType, Filter, ImageKind, Sampler};
pub use launch::{Arg, Launch};
pub use layout::{Layout, ValueType};
pub use memory::{Access, HostMemory, Image, Memory};
pub use parameter::Parameter;
pub use raw_bytes::RawBytes;
pub use requires::Requirements;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
pub use step::Step;
pub use tolerance::Tolerance;

use super::{Revision, is_default};

/// A revision is this many bytes from the start of a SHA-256 hash.
const REVISION_BYTES: usize = 8;

/// Everything that a case does and expects: a build, then `setup` once, then `steps`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    #[serde(skip_serializing_if = "is_default")]
    pub requires: Requirements,
    /// These environment variables are set before the driver is loaded.
    #[serde(skip_serializing_if = "is_default")]
    pub env: BTreeMap<String, String>,
    /// One attempt may take this many seconds. The build counts, unless it has its own timeout.
    #[serde(skip_serializing_if = "is_default")]
    pub timeout: Option<f64>,
    pub build: Build,
    /// These steps are done once after the build, and create the memory that outlasts a launch.
    #[serde(skip_serializing_if = "is_default")]
    pub setup: Vec<Step>,
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    /// After the first time, `steps` is done this many more times.
    #[serde(skip_serializing_if = "is_default")]
    pub repeats: u32,
    /// A correct driver answers the Plan with this error.
    #[serde(rename = "refusal", skip_serializing_if = "is_default")]
    pub expected_error: Option<ExpectedError>,
    /// If this is set, the case is a whole program, and has no steps.
    #[serde(skip_serializing_if = "is_default")]
    pub application: Option<Application>,
}

impl Plan {
    /// An attempt may take this many seconds if neither the case nor the user sets a timeout.
    pub const DEFAULT_TIMEOUT_SECONDS: f64 = 30.0;

    /// A real application builds many programs, and starts with empty caches.
    const DEFAULT_COMMAND_TIMEOUT_SECONDS: f64 = 300.0;

    /// Returns how long an attempt may take, unless the user sets a timeout.
    pub fn timeout_seconds(&self) -> f64 {
        match (self.timeout, self.command_line()) {
            (Some(seconds), _) => seconds,
            (None, Some(_)) => Self::DEFAULT_COMMAND_TIMEOUT_SECONDS,
            (None, None) => Self::DEFAULT_TIMEOUT_SECONDS,
        }
    }

    /// Returns the command, if the case is one.
    pub fn command_line(&self) -> Option<&CommandLine> {
        self.application.as_ref()?.command_line()
    }

    /// Returns the file to which a command writes JUnit XML, if it does.
    pub fn junit_path(&self) -> Option<PathBuf> {
        self.command_line()?.junit_path()
    }

    /// Hashes the Plan into the revision of its case.
    pub fn revision(&self) -> Revision {
        // A longer description in the case's header moves the source down, but is the same test.
        let mut canonical = self.clone();
        canonical.build.lines_before = 0;
        if let Some(application) = &mut canonical.application
            && let Program::Command(command_line) = &mut application.program
        {
            *command_line = command_line.without_folders();
            // A project can give a command more time without losing its history.
            canonical.timeout = None;
        }

        let json = serde_json::to_vec(&canonical).expect("a Plan has only text keys");
        let hash = Sha256::digest(json);
        hex::encode(&hash[..REVISION_BYTES]).into()
    }

    /// Returns whether only an error passes. Such a Plan is launched even if its sizes are too
    /// large for the device.
    pub fn requires_error(&self) -> bool {
        self.expected_error
            .as_ref()
            .is_some_and(|error| !error.optional)
    }

    /// Returns whether the Plan asks for nothing but a successful build.
    pub fn is_build_only(&self) -> bool {
        self.steps.is_empty() && !self.has_expectations() && self.application.is_none()
    }

    /// Returns whether the Plan expects an error, a build log, printed output or values.
    pub fn has_expectations(&self) -> bool {
        let expects_error = self.expected_error.is_some();
        let expects_log = !self.build.expected_log.is_empty();
        let expects_output = self.launches().any(|launch| launch.stdout.is_some());
        let is_check = |step: &Step| matches!(step, Step::Check { .. });
        expects_error || expects_log || expects_output || self.steps.iter().any(is_check)
    }

    /// Returns whether anything is done after the build. A program that the driver should have
    /// refused to build is not safe to launch.
    pub fn has_steps_to_run(&self) -> bool {
        let must_fail_before_launch = self
            .expected_error
            .as_ref()
            .is_some_and(ExpectedError::is_required_before_launch);
        !self.steps.is_empty() && !must_fail_before_launch
    }

    /// Returns the same Plan, with each check expecting its entry of `contents` and nothing else.
    /// Tolerances are kept. A check whose entry has another size stays as it is.
    pub fn expecting(&self, contents: &[RawBytes]) -> Self {
        let mut plan = self.clone();
        let checks = plan.steps.iter_mut().filter_map(|step| match step {
            Step::Check { expected, .. } => Some(expected),
            _ => None,
        });
        for (expected, bytes) in checks.zip(contents) {
            if bytes.len() == expected.data.size() {
                expected.data.values = Values::Raw(bytes.clone());
                expected.alternatives.clear();
                expected.inverted = false;
            }
        }
        plan
    }

    /// Returns all values that the device is given or must give back.
    pub fn data(&self) -> impl Iterator<Item = &Data> {
        self.setup_and_steps().flat_map(Step::data)
    }

    /// Returns the contents of the data files that a written case needs beside it, by their names.
    pub fn data_files(&self) -> BTreeMap<String, &RawBytes> {
        let mut all_data: Vec<&Data> = self.data().collect();
        for step in &self.steps {
            if let Step::Check { expected, .. } = step {
                all_data.extend(&expected.alternatives);
            }
        }

        let mut files = BTreeMap::new();
        for data in all_data {
            if let Values::Raw(bytes) = &data.values {
                files.insert(bytes.file_name(), bytes);
            }
        }
        files
    }

    /// Returns the most bytes that the Plan's buffers and images take at one time.
    pub fn peak_memory(&self) -> usize {
        self.peak_memory_of(|_| true)
    }

    /// Works like [`Self::peak_memory`], and counts only some of the buffers and images.
    pub fn peak_memory_of(&self, is_counted: impl Fn(&Memory) -> bool) -> usize {
        let mut size_by_name = BTreeMap::new();
        let mut in_use = 0_usize;
        let mut peak = 0;
        for step in self.setup_and_steps() {
            let Step::Create { name, memory } = step else {
                continue;
            };
            let created = if is_counted(memory) {
                memory.allocated_size()
            } else {
                0
            };
            let released = size_by_name.insert(name, created).unwrap_or(0);
            in_use = in_use.saturating_sub(released).saturating_add(created);
            peak = peak.max(in_use);
        }
        peak
    }

    /// Returns about how many bytes one attempt writes and reads in pieces.
    pub fn large_data_moved(&self) -> f64 {
        let bytes_in = |steps: &[Step]| -> f64 {
            let all_data = steps.iter().flat_map(Step::data);
            let large_data = all_data.filter(|data| data.is_large());
            large_data.map(|data| data.size() as f64).sum()
        };
        let rounds = f64::from(self.repeats) + 1.0;
        let passes = self.build.options_of_each_pass().len() as f64;
        passes * (bytes_in(&self.setup) + rounds * bytes_in(&self.steps))
    }

    /// Returns every output that a launch may legally print, each followed by a line break.
    pub fn expected_output(&self) -> String {
        let mut text = String::new();
        for stdout in self.launches().filter_map(|launch| launch.stdout.as_ref()) {
            for output in &stdout.any_of {
                text.push_str(&String::from_utf8_lossy(output));
                text.push('\n');
            }
        }
        text
    }

    pub fn launches(&self) -> impl Iterator<Item = &Launch> {
        self.steps.iter().filter_map(|step| match step {
            Step::Launch(launch) => Some(launch),
            _ => None,
        })
    }

    fn setup_and_steps(&self) -> impl Iterator<Item = &Step> {
        self.setup.iter().chain(&self.steps)
    }
}
