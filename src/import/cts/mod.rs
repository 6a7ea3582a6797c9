//! Reads the file that a suite of the OpenCL-CTS writes to `CL_CONFORMANCE_RESULTS_FILENAME`.
//!
//! `console`, `golden` and `clvk` read the other forms in which its results go around.

mod arguments;
pub mod clvk;
pub mod console;
pub mod escapes;
pub mod golden;
mod program;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

pub use self::program::suite_name;
use super::tool_results::{TestResult, ToolResults};
use crate::model::{Outcome, Status};

#[derive(Deserialize)]
struct Results {
    cmd: String,
    /// Older releases of the CTS do not write the arguments.
    args: Option<String>,
    results: BTreeMap<String, Status>,
}

pub fn read(json: &str) -> Result<ToolResults> {
    let Results { cmd, args, results } = serde_json::from_str(json)?;
    let command = escapes::restore_backslashes(&cmd);
    let args = escapes::restore_backslashes(&args.unwrap_or_default());

    let suite = program::suite_name(&command);
    let id_suffix = arguments::id_suffix(&args, |word| results.contains_key(word));
    let may_not_have_started = may_not_have_started(&suite, &results);

    let tests = results.into_iter().map(|(name, status)| TestResult {
        name: format!("{suite}/{name}{id_suffix}"),
        outcome: Outcome::from_status(status),
    });
    Ok(ToolResults {
        tool: "cts",
        tests: tests.collect(),
        may_not_have_started,
        ..ToolResults::default()
    })
}

/// A suite that fails to start writes `fail` for every test that it has, and leaves no other sign.
fn may_not_have_started(suite: &str, results: &BTreeMap<String, Status>) -> bool {
    // A lone test was picked by its name, unless it is named like its suite and so is all of it.
    let may_be_whole_suite = results.len() > 1 || results.contains_key(suite);
    let all_failed = results.values().all(|status| *status == Status::Fail);
    may_be_whole_suite && all_failed
}
