//! Makes a run of another tool's results.

use anyhow::Result;
use chrono::{DateTime, Utc};
use itertools::Itertools;
use uuid::Uuid;

use super::{
    cts::{self, console::UNKNOWN_SUITE},
    deqp_runner,
    document::Document,
    overrides::ImportOverrides,
    tool_results::ToolResults,
    tool_stack,
};
use crate::model::{CaseResult, Outcome, Run, Status};

/// A run starts at this time if its file has no date. Whoever stores the run replaces the time
/// with that of its first import.
pub const UNDATED: DateTime<Utc> = DateTime::UNIX_EPOCH;

/// Each failure gets this message if the set-up of its run looks broken.
pub const BROKEN_SET_UP_MESSAGE: &str =
    "no test of this run passed, so the set-up was likely broken";

/// This many failures without one pass point to a broken set-up rather than to as many faults.
const MIN_FAILURES_OF_BROKEN_SET_UP: usize = 20;

/// Other tools do not say when a test was edited, so all their results have this revision.
const IMPORTED_REVISION: &str = "imported";

const DEFAULT_MACHINE: &str = "imported";

/// Returns whether the run was made of another tool's results.
pub fn is_from_other_tool(run: &Run) -> bool {
    run.results
        .first()
        .is_some_and(|result| result.revision.as_str() == IMPORTED_REVISION)
}

/// Makes a run of `results`, which were read from `document`.
///
/// The same file with the same stack gets the same id, so importing it again changes nothing.
pub fn make_run(
    mut results: ToolResults,
    document: Document,
    overrides: &ImportOverrides,
) -> Result<Run> {
    let stack = tool_stack::find_stack(&results, overrides)?;
    let machine = overrides.machine.clone().or(results.machine.take());
    let machine = machine.unwrap_or_else(|| DEFAULT_MACHINE.into());
    let started = overrides.started.or(results.started);

    let content = document.identity()?;
    let mut id_input = serde_json::to_vec(&(content, &stack, &machine, started))?;
    if let Some(suite) = &overrides.suite {
        id_input.extend(suite.as_bytes());
        name_unknown_suite(&mut results, suite);
    }

    let doubtful_failures = doubtful_failures(&mut results);
    if overrides.trust_failures && !doubtful_failures.is_empty() {
        // Results are never rewritten, so this other reading of the file must be another run.
        id_input.extend(b"trusted");
    } else {
        for outcome in doubtful_failures {
            outcome.status = Status::Blocked;
            outcome.message = Some(BROKEN_SET_UP_MESSAGE.into());
        }
    }
    let id = Uuid::new_v5(&Uuid::NAMESPACE_OID, &id_input).to_string();

    let mut run = Run::new(id.into(), machine, started.unwrap_or(UNDATED), stack);
    run.agent = Some(results.tool.into());
    for test in results.tests {
        let case = if results.has_whole_ids {
            test.name
        } else {
            format!("{}/{}", results.tool, test.name)
        };
        let result = CaseResult::new(case.into(), IMPORTED_REVISION.into(), test.outcome);
        run.results.push(result);
    }
    Ok(run)
}

fn looks_like_a_broken_set_up(results: &ToolResults) -> bool {
    if results.may_not_have_started {
        return true;
    }
    if results.leaves_out_passes {
        return false;
    }

    let statuses = || results.tests.iter().map(|test| test.outcome.status);
    let failure_count = statuses().filter(|status| status.is_failure()).count();
    failure_count >= MIN_FAILURES_OF_BROKEN_SET_UP && !statuses().contains(&Status::Pass)
}

/// Returns the failures that a broken set-up may have caused.
fn doubtful_failures(results: &mut ToolResults) -> Vec<&mut Outcome> {
    let is_all_doubtful = looks_like_a_broken_set_up(results);
    let is_in_unstarted_suite = |name: &str| {
        let suite = name.split('/').next().unwrap_or_default();
        results.unstarted_suites.iter().any(|other| other == suite)
    };
    let tests = results.tests.iter_mut();
    tests
        .filter(|test| is_all_doubtful || is_in_unstarted_suite(&test.name))
        .map(|test| &mut test.outcome)
        .filter(|outcome| outcome.status.is_failure())
        .collect()
}

fn name_unknown_suite(results: &mut ToolResults, suite: &str) {
    for test in &mut results.tests {
        if let Some(rest) = test.name.strip_prefix(UNKNOWN_SUITE) {
            test.name = format!("{}{rest}", cts::suite_name(suite));
        }
    }
}

/// Returns what the user should know about a run that was made of another tool's file.
pub fn caveat(run: &Run) -> Option<&'static str> {
    let unknown_suite = format!("cts/{UNKNOWN_SUITE}/");
    let mut cases = run.results.iter().map(|result| result.case.as_str());
    if cases.any(|case| case.starts_with(&unknown_suite)) {
        return Some(
            "the CTS does not print its suite's name, so the tests are under cts/unknown-suite/. \
             --suite names it",
        );
    }

    let mut statuses = run.results.iter().map(|result| result.outcome.status);
    let is_list = run.agent.as_deref() == Some(deqp_runner::TOOL);
    (is_list && !statuses.contains(&Status::Pass)).then_some(
        "the list has only failures. A test that it leaves out gets no result, and never counts \
         as fixed",
    )
}
