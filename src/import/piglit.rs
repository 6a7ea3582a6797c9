//! piglit's `results.json`. A test has one verdict, whatever its subtests.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use chrono::DateTime;
use itertools::Itertools;
use serde::Deserialize;

use super::ToolResults;
use crate::{
    model::{Outcome, Status},
    text::pattern,
};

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
    uname: Option<String>,
}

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
    returncode: Option<i64>,
    time: Option<Span>,
    #[serde(default)]
    subtests: BTreeMap<String, String>,
}

pub fn read(json: &str) -> Result<ToolResults> {
    let Results {
        tests,
        info,
        time_elapsed,
    } = serde_json::from_str(json)?;
    let System { clinfo, uname } = info.map(|info| info.system).unwrap_or_default();
    let uname = |index| {
        uname
            .as_deref()?
            .split_whitespace()
            .nth(index)
            .map(String::from)
    };
    let heading = pattern!(r"#\s+Platform: (.*)\n#\s+Device: (.*)");
    let ran_on = tests
        .values()
        .filter_map(|test| test.out.as_deref())
        .flat_map(|out| heading.captures_iter(out));
    let ran_on = ran_on
        .map(|found| (found[1].trim().to_owned(), found[2].trim().to_owned()))
        .unique()
        .collect();
    let outcomes = tests
        .into_iter()
        .map(|(name, test)| Ok((name.replace('@', "/"), outcome(&name, test)?)));
    let started = time_elapsed
        .map(|span| span.start)
        .filter(|start| *start > 0.0);
    Ok(ToolResults {
        tool: "piglit",
        outcomes: outcomes.collect::<Result<_>>()?,
        clinfo,
        ran_on,
        os: uname(0),
        machine: uname(1),
        kernel: uname(2),
        started: started.and_then(|start| DateTime::from_timestamp_micros((start * 1e6) as i64)),
        may_not_have_started: false,
    })
}

fn outcome(name: &str, test: Test) -> Result<Outcome> {
    let said = test.result.to_lowercase();
    let status = match (said.as_str(), test.returncode) {
        ("timeout", _) => Status::Hang,
        // Somebody else ended it, or piglit could not read the test.
        ("incomplete" | "warn", _) | (_, Some(-2 | -9 | -15)) => Status::Blocked,
        // piglit reports the worst subtest, and so loses a crash that follows passing ones.
        ("crash", _) | (_, Some(..=-1)) => Status::Crash,
        ("pass" | "dmesg-warn", _) => Status::Pass,
        ("fail", _) | ("dmesg-fail", Some(1)) => Status::Fail,
        // New lines in the kernel's log turn `warn` into this too. A test that fails exits with 1.
        ("dmesg-fail", _) => Status::Blocked,
        ("skip" | "notrun", _) => Status::Skip,
        _ => bail!("{name} has the unknown result `{said}`"),
    };
    let failed = test
        .subtests
        .iter()
        .filter(|(_, result)| result.ends_with("fail"))
        .map(|it| it.0)
        .join(", ");
    let text = |text: Option<String>| text.filter(|text| !text.is_empty());
    let mut outcome = Outcome {
        seconds: test.time.map(|span| (span.end - span.start).max(0.0)),
        signal: test
            .returncode
            .filter(|code| *code < 0)
            .map(|code| format!("signal {}", code.unsigned_abs())),
        stdout: text(test.out),
        stderr: text(test.err),
        kernel_log: text(test.dmesg),
        ..Outcome::bare(status)
    };
    outcome.message = match status {
        Status::Blocked => Some(format!("piglit has no verdict: {said}")),
        Status::Fail if !failed.is_empty() => Some(format!("subtests failed: {failed}")),
        Status::Fail => crate::analysis::logs::diagnostic::first_error(&outcome),
        _ => None,
    };
    Ok(outcome)
}
