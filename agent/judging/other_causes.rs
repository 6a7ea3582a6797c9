//! Searches the logs of an attempt for a cause that overrules its apparent verdict.

use bstr::ByteSlice;

use super::{capabilities, facts::AttemptFacts};
use crate::{
    agent::system::kernel_log,
    analysis::logs::diagnostic,
    model::{Outcome, Plan, Status},
    text::pattern,
};

/// The status and the message that replace those of the apparent verdict.
pub struct OtherCause {
    pub status: Status,
    pub message: String,
}

/// Tries the possible causes in order, and returns the first that explains `outcome`.
pub fn find(outcome: &Outcome, attempt: &AttemptFacts) -> Option<OtherCause> {
    let cause = |status, message| Some(OtherCause { status, message });
    let went_wrong =
        outcome.status.is_failure() || outcome.error.is_some() || outcome.signal.is_some();

    // A shortage overrules a pass too. If a case expects its build to fail, a full disk makes it
    // fail for the wrong reason.
    if went_wrong && let Some(message) = resource_shortage(outcome, attempt) {
        return cause(Status::Blocked, message);
    }
    if outcome.status == Status::Pass {
        return None;
    }

    if went_wrong && let Some(header) = header_missing_from_case(outcome, attempt.plan) {
        let message = format!("the compiler does not find `{header}`; put it beside the case");
        return cause(Status::Blocked, message);
    }
    if outcome.status != Status::Fail {
        return None;
    }

    if let Some(log) = &outcome.kernel_log
        && kernel_log::reports_gpu_hang(log)
    {
        let message = "the system reset the GPU, which had stopped answering";
        return cause(Status::Hang, message.into());
    }

    let skip_reason = capabilities::explain_failure(outcome, attempt.plan, attempt.device)?;
    cause(Status::Skip, skip_reason)
}

/// Returns a message that says what the machine ran out of, if it ran out of anything.
fn resource_shortage(outcome: &Outcome, attempt: &AttemptFacts) -> Option<String> {
    let shortage = pattern!(
        "No space left on device|Disk quota exceeded|Too many open files|Read-only file system\
         |Cannot allocate memory|Resource temporarily unavailable|LLVM ERROR: out of memory\
         |std::bad_alloc|memory allocation of \\d+ bytes failed|failed to map segment\
         |unable to execute command: Killed"
    );
    if let Some(found) = build_log_and_stderr(outcome).find_map(|log| shortage.find(log)) {
        let error = found.as_str();
        return Some(format!("the machine, not the driver, failed: {error}"));
    }

    if !attempt.transcript.was_memory_short {
        return None;
    }
    // A compiler that reports an error in the source has not merely run out of memory.
    let has_compiler_error = outcome.error.is_some() && !diagnostic::errors(outcome).is_empty();
    if has_compiler_error {
        return None;
    }
    let message = outcome.message.as_deref().or(outcome.error.as_deref())?;
    Some(format!("memory was short: {message}"))
}

/// Returns the header that the compiler did not find, if the case should have brought it.
fn header_missing_from_case(outcome: &Outcome, plan: &Plan) -> Option<String> {
    let not_found = pattern!("'([^'\n]+)' file not found");
    let found = build_log_and_stderr(outcome).find_map(|log| not_found.captures(log))?;
    let header = &found[1];

    let given_headers = &plan.build.headers;
    let was_given_to_driver = given_headers.contains_key(header);
    // If the driver was given headers and misses one that no source names, then it has read some
    // other file in place of a given one.
    let is_named_in_a_source = plan.build.texts().any(|text| text.contains_str(header));
    let driver_read_another_file = !given_headers.is_empty() && !is_named_in_a_source;

    if was_given_to_driver || driver_read_another_file {
        None
    } else {
        Some(header.to_owned())
    }
}

fn build_log_and_stderr(outcome: &Outcome) -> impl Iterator<Item = &String> {
    [&outcome.log, &outcome.stderr].into_iter().flatten()
}
