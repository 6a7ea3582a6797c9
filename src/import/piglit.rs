//! Reads piglit's `results.json`. A test gets one verdict, however many subtests it has.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use chrono::{DateTime, Utc};
use itertools::Itertools;
use serde::Deserialize;

use super::tool_results::{TestResult, TestedDevice, ToolResults};
use crate::{
    analysis::logs::diagnostic,
    model::{Outcome, Status},
    text::pattern,
};

const SIGINT: u64 = 2;
const SIGKILL: u64 = 9;
const SIGTERM: u64 = 15;

/// A test that fails exits with this code.
const EXIT_CODE_OF_FAILURE: i64 = 1;

const MICROSECONDS_PER_SECOND: f64 = 1e6;

#[derive(Deserialize)]
struct Results {
    tests: BTreeMap<String, Test>,
    info: Option<Info>,
    time_elapsed: Option<Span>,
}

#[derive(Deserialize)]
struct Info {
    #[serde(default)]
    system: System,
}

#[derive(Default, Deserialize)]
struct System {
    clinfo: Option<String>,
    /// The output of `uname -a` begins with the OS, the machine and the kernel.
    uname: Option<String>,
}

/// Both times are seconds since the Unix epoch.
#[derive(Deserialize)]
struct Span {
    start: f64,
    end: f64,
}

#[derive(Deserialize)]
struct Test {
    result: String,
    out: Option<String>,
    err: Option<String>,
    dmesg: Option<String>,
    /// A negative code is the number of the signal that ended the test.
    returncode: Option<i64>,
    time: Option<Span>,
    #[serde(default)]
    subtests: BTreeMap<String, String>,
}

pub fn read(json: &str) -> Result<ToolResults> {
    let results: Results = serde_json::from_str(json)?;
    let system = results.info.map(|info| info.system).unwrap_or_default();

    let uname = system.uname.unwrap_or_default();
    let mut uname_words = uname.split_whitespace().map(String::from);
    let os = uname_words.next();
    let machine = uname_words.next();
    let kernel = uname_words.next();

    let tested_devices = tested_devices(&results.tests);
    let mut tests = Vec::new();
    for (name, test) in results.tests {
        tests.push(TestResult {
            name: name.replace('@', "/"),
            outcome: test.into_outcome(&name)?,
        });
    }

    Ok(ToolResults {
        tool: "piglit",
        tests,
        clinfo: system.clinfo,
        tested_devices,
        machine,
        os,
        kernel,
        started: results.time_elapsed.and_then(start_time),
        ..ToolResults::default()
    })
}

/// Finds the devices that the tests name in the heading of their output.
fn tested_devices(tests: &BTreeMap<String, Test>) -> Vec<TestedDevice> {
    let heading = pattern!(r"#\s+Platform: (?<platform>.*)\n#\s+Device: (?<device>.*)");
    let outputs = tests.values().filter_map(|test| test.out.as_deref());
    outputs
        .flat_map(|output| heading.captures_iter(output))
        .map(|found| TestedDevice {
            platform_name: Some(found["platform"].trim().to_owned()),
            device_name: found["device"].trim().to_owned(),
        })
        .unique()
        .collect()
}

fn start_time(span: Span) -> Option<DateTime<Utc>> {
    if span.start > 0.0 {
        DateTime::from_timestamp_micros((span.start * MICROSECONDS_PER_SECOND) as i64)
    } else {
        None
    }
}

impl Test {
    fn into_outcome(self, name: &str) -> Result<Outcome> {
        let result = self.result.to_lowercase();
        let Some(status) = self.status(&result) else {
            bail!("{name} has the unknown result `{result}`");
        };
        let failed_subtests = self.failed_subtests();

        let mut outcome = Outcome {
            signal: self.signal().map(|number| format!("signal {number}")),
            seconds: self.time.map(|span| (span.end - span.start).max(0.0)),
            stdout: non_empty(self.out),
            stderr: non_empty(self.err),
            kernel_log: non_empty(self.dmesg),
            ..Outcome::from_status(status)
        };
        outcome.message = match status {
            Status::Blocked => Some(format!("piglit has no verdict: {result}")),
            Status::Fail if failed_subtests.is_empty() => diagnostic::first_error(&outcome),
            Status::Fail => Some(format!("subtests failed: {failed_subtests}")),
            _ => None,
        };
        Ok(outcome)
    }

    /// Translates piglit's result, which is given in lower case. Returns `None` for an unknown one.
    fn status(&self, result: &str) -> Option<Status> {
        let status = match (result, self.signal()) {
            ("timeout", _) => Status::Hang,
            // Somebody else ended the test, or piglit could not read it.
            ("incomplete" | "warn", _) | (_, Some(SIGINT | SIGKILL | SIGTERM)) => Status::Blocked,
            // piglit reports the worst subtest, and so loses a crash that follows passing ones.
            ("crash", _) | (_, Some(_)) => Status::Crash,
            ("pass" | "dmesg-warn", _) => Status::Pass,
            ("fail", _) => Status::Fail,
            ("dmesg-fail", _) if self.returncode == Some(EXIT_CODE_OF_FAILURE) => Status::Fail,
            // New lines in the kernel's log also turn `warn` into `dmesg-fail`.
            ("dmesg-fail", _) => Status::Blocked,
            ("skip" | "notrun", _) => Status::Skip,
            _ => return None,
        };
        Some(status)
    }

    /// Returns the number of the signal that ended the test, if one did.
    fn signal(&self) -> Option<u64> {
        match self.returncode {
            Some(code) if code < 0 => Some(code.unsigned_abs()),
            _ => None,
        }
    }

    fn failed_subtests(&self) -> String {
        self.subtests
            .iter()
            .filter(|(_, result)| result.ends_with("fail"))
            .map(|(name, _)| name)
            .join(", ")
    }
}

fn non_empty(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}
