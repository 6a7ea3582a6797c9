//! What the reader of an import format returns.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};

use crate::model::{Outcome, Stack};

/// The contents of another tool's results file. What the file does not say keeps its default.
#[derive(Default)]
pub struct ToolResults {
    /// The tool's name begins the id of each case, as in `piglit/program/build/fail`.
    pub tool: &'static str,
    pub tests: Vec<TestResult>,
    /// The tests' names are whole ids, which do not begin with `tool`.
    pub has_whole_ids: bool,
    /// The file lists only what went wrong, so its lack of passes says nothing about the set-up.
    pub leaves_out_passes: bool,
    /// The tool writes exactly these outcomes when it cannot start, so they may be no failures.
    pub may_not_have_started: bool,
    /// The same holds for the tests whose names begin with one of these and a slash.
    pub unstarted_suites: Vec<String>,
    /// The file names this device and driver itself.
    pub stack: Option<Stack>,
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
    pub platform_name: Option<String>,
    pub device_name: String,
}

/// Keeps one result of each test, and fails if two differ.
pub fn without_repeats(tests: Vec<TestResult>) -> Result<Vec<TestResult>> {
    let mut statuses = HashMap::new();
    let mut distinct = Vec::new();
    for test in tests {
        let status = test.outcome.status;
        match statuses.insert(test.name.clone(), status) {
            None => distinct.push(test),
            Some(earlier) => ensure!(
                earlier == status,
                "it has both `{earlier}` and `{status}` for {}. Put each run in a file of its own",
                test.name
            ),
        }
    }
    Ok(distinct)
}
