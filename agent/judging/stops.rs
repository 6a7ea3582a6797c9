//! Judges the report of a worker: it carried out the whole Plan, or it stopped for some reason.

use super::{errors, facts::AttemptFacts};
use crate::{
    agent::protocol::stop::{PlanEnd, Stop},
    model::{Outcome, Plan, Status, limits},
};

/// Judges the last pass that the worker made over the Plan.
pub fn verdict(end: &PlanEnd, attempt: &AttemptFacts) -> Outcome {
    let plan = attempt.plan;
    if end.went_as_planned(plan) {
        return as_planned_verdict(end, attempt);
    }

    let mut outcome = match &end.stop {
        Some(stop) => stop_verdict(stop, end, attempt),
        None => missing_error_verdict(end, plan),
    };

    // A case with sets of options is built several times, so the message says which build it was.
    let is_one_of_several_builds = !plan.build.option_sets.is_empty();
    if is_one_of_several_builds
        && !end.options.is_empty()
        && let Some(message) = &mut outcome.message
    {
        *message = format!("with {}: {message}", end.options);
    }
    outcome
}

/// Passes the case unless a kernel printed the wrong text, which the worker itself cannot see.
fn as_planned_verdict(end: &PlanEnd, attempt: &AttemptFacts) -> Outcome {
    if let Some(mismatch) = &attempt.transcript.stdout_mismatch {
        return Outcome::from_mismatch(mismatch.clone());
    }

    let expected_error = match &end.stop {
        Some(Stop::Error(error)) => Some(error.name()),
        _ => None,
    };
    Outcome {
        phase: Some(end.phase),
        error: expected_error,
        ..Outcome::from_status(Status::Pass)
    }
}

/// Fails a case that demands an error, when every call succeeded.
fn missing_error_verdict(end: &PlanEnd, plan: &Plan) -> Outcome {
    let expected = plan.expected_error.clone().unwrap_or_default().describe();
    let message = format!("expected {expected}, but there was no error");
    Outcome::new(Status::Fail, end.phase, message)
}

fn stop_verdict(stop: &Stop, end: &PlanEnd, attempt: &AttemptFacts) -> Outcome {
    let failed = |message: String| Outcome::new(Status::Fail, end.phase, message);
    let skipped = |message: String| Outcome::new(Status::Skip, end.phase, message);
    let blocked = |message: String| Outcome::new(Status::Blocked, end.phase, message);

    match stop {
        Stop::WrongValues(mismatch) => Outcome::from_mismatch(mismatch.clone()),
        Stop::Error(error) => errors::verdict(error, end, attempt),
        Stop::WrongLog(mismatch) => failed(mismatch.to_string()),
        Stop::NoProgram => failed("clLinkProgram returned no program".into()),

        Stop::GroupTooLarge { needed, allowed } => skipped(format!(
            "needs work-groups of {needed}; the driver allows this kernel {allowed}"
        )),
        Stop::TooMuchLocalMemory { needed, available } => skipped(format!(
            "needs {needed} bytes of local memory; the device has {available}"
        )),
        Stop::NoImageFormat { order, channel } => {
            skipped(format!("needs images of CL_{order} and CL_{channel}"))
        }
        Stop::NoBinary => skipped("the driver gives no binary for a program".into()),

        Stop::HostMemoryShort { size } => blocked(format!(
            "the machine has too little free memory for a buffer or an image of {size} bytes"
        )),
        Stop::NoDevice(reason) => blocked(reason.clone()),
        Stop::NoIncludeFolder(reason) => {
            blocked(format!("cannot enter the headers' folder: {reason}"))
        }
        Stop::WrongArgumentCount {
            kernel,
            expected,
            given,
        } => blocked(format!(
            "`{kernel}` takes {expected} arguments, and the case gives {given}"
        )),
        Stop::BinaryTooLarge(size) => {
            let limit = limits::describe_size(limits::BUFFER);
            blocked(format!("the binary has {size} bytes; the limit is {limit}"))
        }
        Stop::NulInText(text) => blocked(format!("{text:?} has a NUL in it")),
    }
}
