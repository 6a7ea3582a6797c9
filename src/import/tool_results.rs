//! What the reader of an import format returns.

use chrono::{DateTime, Utc};

use crate::model::Outcome;

/// The contents of another tool's results file. What the file does not say keeps its default.
#[derive(Default)]
pub struct ToolResults {
    /// The tool's name begins the id of each case, as in `piglit/program/build/fail`.
    pub tool: &'static str,
    pub tests: Vec<TestResult>,
    /// The tool writes exactly these outcomes when it cannot start, so they may be no failures.
    pub may_not_have_started: bool,
    /// This is the output of `clinfo`, if the tool records it.
    pub clinfo: Option<String>,
    /// The tests say that they ran on these devices. Each is listed once.
    pub tested_devices: Vec<TestedDevice>,
    pub machine: Option<String>,
    pub os: Option<String>,
    pub kernel: Option<String>,
    pub started: Option<DateTime<Utc>>,
}

pub struct TestResult {
    /// The name becomes the rest of the case's id, so `/` separates its parts.
    pub name: String,
    pub outcome: Outcome,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TestedDevice {
    pub platform_name: String,
    pub device_name: String,
}
