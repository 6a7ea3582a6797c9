//! What a suite of the OpenCL-CTS writes to `CL_CONFORMANCE_RESULTS_FILENAME`.

mod arguments;
pub mod escapes;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::ToolResults;
use crate::model::{Outcome, Status};

#[derive(Deserialize)]
struct Results {
    cmd: String,
    /// Older releases of the CTS do not write this.
    args: Option<String>,
    results: BTreeMap<String, Status>,
}

pub fn read(json: &str) -> Result<ToolResults> {
    let Results { cmd, args, results } = serde_json::from_str(json)?;
    let suite = suite(&escapes::as_typed(&cmd));
    let args = escapes::as_typed(&args.unwrap_or_default());
    let variant = arguments::variant(&args, |word| results.contains_key(word));
    let may_not_have_started = may_not_have_started(&suite, &results);
    let outcomes = results
        .into_iter()
        .map(|(name, status)| (format!("{suite}/{name}{variant}"), Outcome::bare(status)));
    Ok(ToolResults {
        tool: "cts",
        outcomes: outcomes.collect(),
        may_not_have_started,
        ..ToolResults::default()
    })
}

/// `basic`, for `./test_basic` and for `C:\CTS\Test_Basic.EXE`.
fn suite(command: &str) -> String {
    let program = file_name(command.trim());
    let lower_case = program.to_lowercase();
    let is_from_windows = command.contains('\\') || lower_case.ends_with(".exe");
    let program = if is_from_windows {
        &lower_case
    } else {
        program
    };
    program
        .trim_start_matches("test_")
        .trim_end_matches(".exe")
        .to_owned()
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// A suite that fails to start writes `fail` for every test that it has, and nothing else tells.
/// A lone test was picked by its name, unless it is named like its suite and so is all of it.
fn may_not_have_started(suite: &str, results: &BTreeMap<String, Status>) -> bool {
    let may_be_whole_suite = results.len() > 1 || results.contains_key(suite);
    may_be_whole_suite && results.values().all(|status| *status == Status::Fail)
}
