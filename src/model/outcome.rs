//! The outcome of one attempt at a case: its status, its times and its evidence.

use serde::{Deserialize, Serialize};

use super::{Activity, Mismatch, Phase, Status};

/// How one attempt ended. Only the status is required, because other harnesses record little else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    /// The whole attempt took this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// The message says in one line what happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// This is the build log, or all the output that another harness recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdout: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// The driver returned the OpenCL error of this name, such as `CL_BUILD_PROGRAM_FAILURE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// This ended a crashed worker: `SIGSEGV`, say, or `exit code 1` if the driver called `exit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Mismatch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build_seconds: Option<f64>,
    /// All launches together took this long, by the device's own clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_seconds: Option<f64>,
    /// The operating system's kernel logged these GPU resets and faults during the attempt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_log: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backtrace: Option<String>,
    /// If the case is an application, it was seen to do this with the driver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub activity: Option<Box<Activity>>,
}

impl Outcome {
    /// Creates an outcome that has nothing but its status.
    pub fn from_status(status: Status) -> Self {
        Self {
            status,
            phase: None,
            seconds: None,
            message: None,
            log: None,
            stdout: None,
            stderr: None,
            error: None,
            signal: None,
            mismatch: None,
            build_seconds: None,
            kernel_seconds: None,
            kernel_log: None,
            backtrace: None,
            activity: None,
        }
    }

    pub fn new(status: Status, phase: Phase, message: impl Into<String>) -> Self {
        Self {
            phase: Some(phase),
            message: Some(message.into()),
            ..Self::from_status(status)
        }
    }

    /// Creates the failure of a case that computed or printed something wrong.
    pub fn from_mismatch(mismatch: Mismatch) -> Self {
        let message = mismatch.to_string();
        Self {
            mismatch: Some(mismatch),
            ..Self::new(Status::Fail, Phase::Check, message)
        }
    }

    /// Returns whether the case was skipped because the device lacks something, and not out of
    /// caution.
    pub fn is_skip_for_missing_capability(&self) -> bool {
        let message = self.message.as_deref().unwrap_or_default();
        self.status == Status::Skip && message.starts_with("needs ")
    }

    /// Returns the title and the text of each log that the outcome has.
    pub fn logs(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let logs = [
            ("build log", &self.log),
            ("stdout", &self.stdout),
            ("stderr", &self.stderr),
            ("kernel log", &self.kernel_log),
            ("backtrace", &self.backtrace),
        ];
        logs.into_iter()
            .filter_map(|(title, text)| Some((title, text.as_deref()?)))
    }
}
