//! Makes a run of another tool's results.

use anyhow::Result;
use chrono::{DateTime, Utc};
use itertools::Itertools;
use uuid::Uuid;

use super::{
    document::Document, overrides::ImportOverrides, tool_results::ToolResults, tool_stack,
};
use crate::model::{CaseResult, Run, Status};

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
    if looks_like_a_broken_set_up(&results) {
        if overrides.trust_failures {
            // Results are never rewritten, so this other reading of the file must be another run.
            id_input.extend(b"trusted");
        } else {
            block_failures(&mut results);
        }
    }
    let id = Uuid::new_v5(&Uuid::NAMESPACE_OID, &id_input).to_string();

    let mut run = Run::new(id.into(), machine, started.unwrap_or(UNDATED), stack);
    run.agent = Some(results.tool.into());
    for test in results.tests {
        let case = format!("{}/{}", results.tool, test.name);
        let result = CaseResult::new(case.into(), IMPORTED_REVISION.into(), test.outcome);
        run.results.push(result);
    }
    Ok(run)
}

fn looks_like_a_broken_set_up(results: &ToolResults) -> bool {
    if results.may_not_have_started {
        return true;
    }

    let statuses = || results.tests.iter().map(|test| test.outcome.status);
    let failure_count = statuses().filter(|status| status.is_failure()).count();
    failure_count >= MIN_FAILURES_OF_BROKEN_SET_UP && !statuses().contains(&Status::Pass)
}

fn block_failures(results: &mut ToolResults) {
    for test in &mut results.tests {
        if test.outcome.status.is_failure() {
            test.outcome.status = Status::Blocked;
            test.outcome.message = Some(BROKEN_SET_UP_MESSAGE.into());
        }
    }
}
