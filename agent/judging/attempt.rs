//! The verdict on an attempt that a worker made.

use bstr::ByteSlice;

use super::{Attempted, Death, Ending, Overrun, capabilities, errors};
use crate::{
    agent::{
        protocol::{
            Actor,
            stop::{PassEnd, Stop},
        },
        system::kernel_log,
    },
    analysis::logs::diagnostic,
    model::{Outcome, Phase, Plan, Status, limits},
    text::pattern,
};

pub fn verdict(attempt: Attempted) -> Outcome {
    let heard = &attempt.heard;
    let outcome = Outcome {
        log: heard.log.clone(),
        stdout: heard.stdout.clone(),
        stderr: heard.stderr.clone(),
        backtrace: heard.backtrace.clone(),
        build_seconds: heard.build_seconds.map(limits::to_microseconds),
        kernel_seconds: heard.end.as_ref().and_then(|end| end.kernel_seconds),
        kernel_log: attempt.kernel_log.clone(),
        ..at_face_value(&attempt)
    };
    reconsider(outcome, &attempt)
}

fn at_face_value(attempt: &Attempted) -> Outcome {
    let heard = &attempt.heard;
    let phase = heard.phase.unwrap_or(Phase::Setup);
    let blocked = |why: String| Outcome::new(Status::Blocked, phase, why);
    if let Some(panic) = &heard.panic {
        return blocked(format!("a fault of clmatrix, please report it: {panic}"));
    }
    let reported = heard.end.as_ref().map(|end| of_last_pass(end, attempt));
    match (reported, &attempt.ending) {
        // What goes wrong in the release takes nothing from an earlier failure.
        (Some(reported), _) if reported.status != Status::Pass => reported,
        (Some(passed), Ending::Answered) => passed,
        (None, Ending::Answered) => blocked("the worker gave no report".into()),
        (_, Ending::Unsent(error)) => blocked(format!("cannot prepare the case: {error}")),
        (_, Ending::Overran(overrun)) => of_overrun(*overrun, phase, attempt.among_others),
        (_, Ending::Died(death)) => Outcome {
            signal: Some(death.cause.clone()),
            ..of_death(death, phase, attempt)
        },
    }
}

fn of_last_pass(end: &PassEnd, attempt: &Attempted) -> Outcome {
    let plan = attempt.plan;
    if end.is_as_planned(plan) {
        if let Some(misprint) = &attempt.heard.misprint {
            return Outcome::of_mismatch(misprint.clone());
        }
        let error = if let Some(Stop::Error(error)) = &end.stop {
            Some(error.name())
        } else {
            None
        };
        return Outcome {
            phase: Some(end.phase),
            error,
            ..Outcome::bare(Status::Pass)
        };
    }
    let mut outcome = of_stop(end, attempt);
    if !plan.build.option_sets.is_empty() && !end.options.is_empty() {
        outcome.message = outcome
            .message
            .map(|text| format!("with {}: {text}", end.options));
    }
    outcome
}

/// For a pass that did not go as planned.
fn of_stop(end: &PassEnd, attempt: &Attempted) -> Outcome {
    use Status::{Blocked, Fail, Skip};
    let Some(stop) = &end.stop else {
        let refusal = attempt.plan.refusal.clone().unwrap_or_default().describe();
        return Outcome::new(
            Fail,
            end.phase,
            format!("expected {refusal}, but there was no error"),
        );
    };
    let (status, message) = match stop {
        Stop::WrongValues(mismatch) => return Outcome::of_mismatch(mismatch.clone()),
        Stop::Error(error) => return errors::verdict(error, end, attempt),
        Stop::NoProgram => (Fail, "clLinkProgram returned no program".into()),
        Stop::GroupTooLarge { needs, allowed } => (
            Skip,
            format!("needs work-groups of {needs}; the driver allows this kernel {allowed}"),
        ),
        Stop::TooMuchLocalMemory { needs, has } => (
            Skip,
            format!("needs {needs} bytes of local memory; the device has {has}"),
        ),
        Stop::NoImageFormat { order, channel } => {
            (Skip, format!("needs images of CL_{order} and CL_{channel}"))
        }
        Stop::NoBinary => (Skip, "the driver gives no binary for a program".into()),
        Stop::NoDevice(why) => (Blocked, why.clone()),
        Stop::NoIncludeFolder(why) => (Blocked, format!("cannot enter the headers' folder: {why}")),
        Stop::ArgumentCount {
            kernel,
            takes,
            given,
        } => (
            Blocked,
            format!("`{kernel}` takes {takes} arguments, and the case gives {given}"),
        ),
        Stop::BinaryTooLarge(size) => {
            let limit = limits::describe(limits::BUFFER);
            (
                Blocked,
                format!("the binary has {size} bytes; the limit is {limit}"),
            )
        }
        Stop::Nul(text) => (Blocked, format!("{text:?} has a NUL in it")),
    };
    Outcome::new(status, end.phase, message)
}

fn of_overrun(overrun: Overrun, phase: Phase, among_others: bool) -> Outcome {
    let (status, message) = match overrun {
        Overrun::Late { limit } => {
            let seconds = (limit.as_secs_f64() * 10.0).round() / 10.0;
            let late = format!("the {phase} had not ended after {seconds} s");
            if among_others {
                (
                    Status::Blocked,
                    format!("{late}, while other cases ran beside it"),
                )
            } else {
                (Status::Hang, late)
            }
        }
        Overrun::Starved => (
            Status::Blocked,
            "the machine is too busy, or the output too slow, to tell a hang from a slow run"
                .into(),
        ),
        Overrun::OwnWork => (
            Status::Blocked,
            "clmatrix itself took too long to make or compare the data".into(),
        ),
    };
    Outcome::new(status, phase, message)
}

fn of_death(death: &Death, phase: Phase, attempt: &Attempted) -> Outcome {
    let (cause, heard) = (&death.cause, &attempt.heard);
    let (status, message) = if death.from_outside {
        (
            Status::Blocked,
            format!("{cause} from outside ended the worker; is memory short, or a limit too low?"),
        )
    } else if heard.at_work == Actor::Driver && phase != Phase::Check {
        (Status::Crash, format!("{cause} during the {phase}"))
    } else if heard.driver_wrote {
        // Our own code cannot touch memory that is not its own, so another's has.
        (
            Status::Crash,
            format!("{cause} after the kernel had ended, which points to damaged memory"),
        )
    } else {
        (
            Status::Blocked,
            format!("{cause} while clmatrix, not the driver, was at work"),
        )
    };
    Outcome::new(status, phase, message)
}

/// Looks for a cause that is not the driver's, and else for a better message.
fn reconsider(outcome: Outcome, attempt: &Attempted) -> Outcome {
    let overruled = |status, message: String| Outcome {
        status,
        message: Some(message),
        ..outcome.clone()
    };
    // A full disk also refuses a program that has to be refused.
    let went_wrong =
        outcome.status.is_failure() || outcome.error.is_some() || outcome.signal.is_some();
    if went_wrong && let Some(shortage) = shortage(&outcome, attempt) {
        return overruled(Status::Blocked, shortage);
    }
    if outcome.status == Status::Pass {
        return outcome;
    }
    if went_wrong && let Some(name) = lost_header(&outcome, attempt.plan) {
        let message = format!("the compiler does not find `{name}`; put it beside the case");
        return overruled(Status::Blocked, message);
    }
    let was_reset = outcome
        .kernel_log
        .as_deref()
        .is_some_and(kernel_log::tells_of_a_hang);
    let complaint = match outcome.status {
        Status::Fail if was_reset => {
            let message = "the system reset the GPU, which had stopped answering";
            return overruled(Status::Hang, message.into());
        }
        Status::Fail => {
            if let Some(lack) = capabilities::lack_behind(&outcome, attempt.plan, attempt.device) {
                return overruled(Status::Skip, lack);
            }
            outcome
                .error
                .as_ref()
                .and_then(|_| diagnostic::first_error(&outcome))
        }
        Status::Crash => diagnostic::last_words(&outcome),
        _ => None,
    };
    match complaint.zip(outcome.message.as_ref()) {
        Some((complaint, message)) => overruled(outcome.status, format!("{message}: {complaint}")),
        None => outcome,
    }
}

fn logs(outcome: &Outcome) -> impl Iterator<Item = &String> {
    [&outcome.log, &outcome.stderr].into_iter().flatten()
}

/// What the machine has run out of, as a message.
fn shortage(outcome: &Outcome, attempt: &Attempted) -> Option<String> {
    let complaint = pattern!(
        "No space left on device|Disk quota exceeded|Too many open files|Read-only file system\
         |Cannot allocate memory|Resource temporarily unavailable|LLVM ERROR: out of memory\
         |std::bad_alloc|memory allocation of \\d+ bytes failed|failed to map segment\
         |unable to execute command: Killed"
    );
    if let Some(found) = logs(outcome).find_map(|log| complaint.find(log)) {
        return Some(format!(
            "the machine, not the driver, failed: {}",
            found.as_str()
        ));
    }
    // A compiler that names a line has not merely run out of memory.
    let is_explained = outcome.error.is_some() && !diagnostic::errors(outcome).is_empty();
    let message = outcome.message.as_deref().or(outcome.error.as_deref())?;
    (attempt.heard.memory_short && !is_explained).then(|| format!("memory was short: {message}"))
}

/// A header that the compiler missed, and that the case should have brought.
fn lost_header(outcome: &Outcome, plan: &Plan) -> Option<String> {
    let missing = pattern!("'([^'\n]+)' file not found");
    let name = logs(outcome).find_map(|log| missing.captures(log))?[1].to_owned();
    // A driver that was handed headers, and misses one that no source names, has taken another file.
    let headers = &plan.build.headers;
    let is_named = plan.build.texts().any(|text| text.contains_str(&name));
    let is_the_drivers = headers.contains_key(&name) || !headers.is_empty() && !is_named;
    (!is_the_drivers).then_some(name)
}
