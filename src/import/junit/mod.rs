//! Reads JUnit XML, as pytest, CTest, GoogleTest and `clmatrix export` write it.
//!
//! The format has no specification, and a file does not say which tool wrote it. So every rule here
//! looks only at the test before it, and no option of a tool can change how the rest is read.

mod ids;
mod verdict;
mod xml;

use std::collections::{BTreeMap, btree_map::Entry};

use anyhow::{Result, bail};
use chrono::{DateTime, Datelike, NaiveDateTime, Utc};
use itertools::Itertools;

use super::tool_results::{TestResult, ToolResults};
use crate::model::Outcome;
use xml::{Suite, TestCase};

pub use xml::{ROOT_ELEMENTS, root_element};

/// GoogleTest dates a suite that never began to the Unix epoch, in local time.
const YEAR_OF_EPOCH: i32 = 1970;

/// Returns the tests of a file in UTF-8, sorted by name. No two have the same name.
///
/// Fails if the file is cut off, is not JUnit XML or holds no test.
pub fn read(file: &[u8]) -> Result<ToolResults> {
    let mut outcomes = BTreeMap::new();
    let mut tested_devices = Vec::new();

    // GoogleTest copies bytes that are not UTF-8 from a test's message into the file.
    let text = String::from_utf8_lossy(file);
    let report = xml::parse(&text, |test: TestCase| {
        let Some(name) = ids::test_name(&test) else {
            return;
        };
        tested_devices.extend(ids::named_devices(&test));
        keep_worst(outcomes.entry(name), verdict::outcome(test));
    })?;

    if report.is_clmatrix_export && report.suites.len() > 1 {
        bail!(
            "it is an export of {} stacks, and one file can be of only one. \
             Move a history with `clmatrix export --format runs`",
            report.suites.len()
        );
    }
    if outcomes.is_empty() {
        bail!("it holds no test");
    }

    let tests = outcomes
        .into_iter()
        .map(|(name, outcome)| TestResult { name, outcome });
    let hostname = |suite: &Suite| suite.hostname.clone();
    Ok(ToolResults {
        tool: "junit",
        tests: tests.collect(),
        tested_devices: tested_devices.into_iter().unique().collect(),
        machine: report.suites.iter().find_map(hostname),
        started: report.suites.iter().filter_map(start_time).min(),
        ..ToolResults::default()
    })
}

/// pytest lists a test again for an error in its tear-down and for each new attempt, and CTest lets
/// two tests have one name. Numbering them would give a test another id when fewer are run.
fn keep_worst(entry: Entry<String, Outcome>, outcome: Outcome) {
    match entry {
        Entry::Vacant(entry) => {
            entry.insert(outcome);
        }
        Entry::Occupied(mut entry) => {
            if verdict::severity(outcome.status) > verdict::severity(entry.get().status) {
                entry.insert(outcome);
            }
        }
    }
}

/// CTest and GoogleTest name no time zone. Their time is taken for UTC, so that a file is the same
/// run wherever it is imported.
fn start_time(suite: &Suite) -> Option<DateTime<Utc>> {
    let text = suite.timestamp.as_deref()?;
    let time = match text.parse::<DateTime<Utc>>() {
        Ok(time) => time,
        Err(_) => text.parse::<NaiveDateTime>().ok()?.and_utc(),
    };
    (time.year() > YEAR_OF_EPOCH).then_some(time)
}

#[cfg(test)]
mod tests;
