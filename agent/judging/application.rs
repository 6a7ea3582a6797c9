//! Judges an attempt at an application, by how it ended and by what it was seen to do.
//!
//! An application can succeed without the driver, and can fail before it gets to the driver.
//! Neither says anything about the driver.

use super::{
    facts::{AttemptFacts, Ending, TimeoutCause, Transcript},
    lateness::lateness,
};
use crate::{
    agent::{
        interposer::Observation,
        protocol::application::{ApplicationEnd, OutputMatches},
    },
    model::{
        Activity, Outcome, Phase, Status, limits,
        plan::{Application, Program},
    },
    text::pattern,
};

/// Automake, CTest and Meson know this exit status as a skip too.
const SKIP_STATUS: i32 = 77;
/// A shell ends with these if it cannot find or start a program, and so does the dynamic linker.
const NOT_STARTED_STATUSES: [i32; 2] = [126, 127];

const BUILD_CALLS: [&str; 3] = ["clBuildProgram", "clCompileProgram", "clLinkProgram"];

pub fn verdict(application: &Application, attempt: &AttemptFacts) -> Outcome {
    let transcript = &attempt.transcript;
    let claimed = claimed_verdict(application, attempt);
    match &transcript.observation {
        Some(observation) => checked_verdict(claimed, application, observation),
        None => unchecked_verdict(claimed, transcript),
    }
}

fn blocked(message: impl Into<String>) -> Outcome {
    Outcome::new(Status::Blocked, Phase::Setup, message)
}

/// Returns the verdict that the application's ending suggests, whatever it did with the driver.
fn claimed_verdict(application: &Application, attempt: &AttemptFacts) -> Outcome {
    let transcript = &attempt.transcript;
    match (&transcript.application_end, &attempt.ending) {
        (Some(ApplicationEnd::NotStarted(reason)), _) => blocked(reason),
        (Some(ApplicationEnd::Exited { status, output }), _) => {
            exit_verdict(*status, output, application, transcript)
        }
        (
            Some(ApplicationEnd::Signalled {
                cause,
                was_killed_from_outside: true,
            }),
            _,
        ) => blocked(format!(
            "{cause} from outside ended the application; is memory short, or a limit too low?"
        )),
        (Some(ApplicationEnd::Signalled { cause, .. }), _) => Outcome {
            signal: Some(cause.clone()),
            ..Outcome::new(Status::Crash, Phase::Launch, cause)
        },
        (None, Ending::TimedOut(TimeoutCause::DriverLate { limit })) => {
            let late = lateness("it", *limit, attempt);
            match late.status {
                Status::Blocked => blocked(late.message),
                status => Outcome::new(status, Phase::Launch, late.message),
            }
        }
        (None, Ending::TimedOut(_)) => {
            blocked("the machine is too busy to tell a hang from a slow run")
        }
        (None, Ending::NotSent(error)) => blocked(format!("cannot prepare the case: {error}")),
        (None, Ending::CutOff) => blocked("the time was up"),
        (None, Ending::Died(death)) => blocked(format!(
            "{} ended the worker that waited for the application",
            death.cause
        )),
        (None, Ending::Answered) => blocked("the worker gave no report"),
    }
}

fn exit_verdict(
    status: i32,
    output: &OutputMatches,
    application: &Application,
    transcript: &Transcript,
) -> Outcome {
    let failed = |message: String| Outcome::new(Status::Fail, Phase::Check, message);
    let last_line = last_line(transcript);

    if status == SKIP_STATUS {
        let reason = last_line.unwrap_or("the application skipped itself");
        return Outcome::new(Status::Skip, Phase::Setup, reason);
    }
    if NOT_STARTED_STATUSES.contains(&status) {
        let line = last_line.unwrap_or_default();
        return blocked(format!(
            "exit status {status}, so a program or a library is missing: {line}"
        ));
    }
    if status != 0 {
        return failed(match last_line {
            Some(line) => format!("exit status {status}: {line}"),
            None => format!("exit status {status}"),
        });
    }
    if let Some(line) = &output.first_forbidden_line {
        return failed(format!("it printed what it must not: {line}"));
    }
    if let Some(pattern) = &application.must_print
        && !output.has_required_line
    {
        return failed(format!("no line that it printed matches `{pattern}`"));
    }
    Outcome::from_status(Status::Pass)
}

/// Returns the line in which the application most likely says why it has ended.
fn last_line(transcript: &Transcript) -> Option<&str> {
    // Drivers that are built on Clang print this count themselves.
    let compiler_noise = pattern!(r"^\d+ (warning|error)s? (and \d+ errors? )?generated\.$");
    // Python prints a warning's text, and then the call that has raised it.
    let warning = pattern!(r"(?i)\bwarning: |\wWarning: |^(warnings\.)?warn\(");
    let line = [&transcript.stderr, &transcript.stdout]
        .into_iter()
        .flatten()
        .flat_map(|log| log.lines().rev())
        .map(str::trim)
        .find(|line| {
            !line.is_empty() && !compiler_noise.is_match(line) && !warning.is_match(line)
        })?;
    Some(&line[..line.floor_char_boundary(limits::NAME)])
}

/// Without the interposer the claim has to stand, so the message says what was not seen.
fn unchecked_verdict(mut claimed: Outcome, transcript: &Transcript) -> Outcome {
    if !claimed.status.is_verdict() {
        return claimed;
    }
    let reason = transcript
        .why_unobserved
        .as_deref()
        .unwrap_or("the interposer is off");
    let remark =
        format!("clmatrix did not see whether the driver was used, or which device: {reason}");
    claimed.message = Some(match claimed.message {
        Some(message) => format!("{message} ({remark})"),
        None => remark,
    });
    claimed
}

fn checked_verdict(
    claimed: Outcome,
    application: &Application,
    observation: &Observation,
) -> Outcome {
    let mut activity = observation.activity.clone();
    if claimed.status == Status::Pass {
        // A thread in the background may be in any call when a program exits.
        activity.calls_in_progress.clear();
    }

    let outcome = match why_not_about_the_driver(&claimed, application, observation) {
        Some(reason) => blocked(reason),
        None if claimed.status.is_failure() => with_place(claimed, observation),
        None => claimed,
    };
    Outcome {
        activity: Some(Box::new(activity)),
        ..outcome
    }
}

fn why_not_about_the_driver(
    claimed: &Outcome,
    application: &Application,
    observation: &Observation,
) -> Option<String> {
    if let Some(error) = &observation.load_error {
        return Some(format!(
            "the driver cannot be loaded into the application: {error}"
        ));
    }
    match claimed.status {
        Status::Pass => why_pass_does_not_count(application, observation),
        Status::Fail | Status::Crash | Status::Hang => {
            let stage = stage_before_any_work(observation)?;
            let message = claimed.message.as_deref().unwrap_or_default();
            Some(format!("the application did not get {stage}: {message}"))
        }
        Status::Skip | Status::Blocked => None,
    }
}

/// Returns how far a failing application did not get, if it has asked nothing of the driver yet.
fn stage_before_any_work(observation: &Observation) -> Option<&'static str> {
    let activity = &observation.activity;
    let driver_had_a_part = observation.has_created_context
        || activity.first_error.is_some()
        || !activity.calls_in_progress.is_empty();
    if !observation.has_reached_opencl {
        Some("as far as its first OpenCL call")
    } else if !driver_had_a_part {
        Some("beyond listing the devices")
    } else {
        None
    }
}

fn why_pass_does_not_count(application: &Application, observation: &Observation) -> Option<String> {
    let activity = &observation.activity;
    if !observation.has_reached_opencl {
        return Some("the application succeeded without ever calling OpenCL".to_owned());
    }

    // A failed build is never made good by other kernels, which may be those of another operation.
    let may_have_given_up =
        activity.failed_builds > 0 || !observation.has_launched_since_last_error;
    if let Some(error) = &activity.first_error
        && may_have_given_up
        && !application.allows_errors
    {
        return Some(format!(
            "the application succeeded although {error}, so it may have fallen back to its own code; \
             if it expects such errors, pass --allow-errors"
        ));
    }

    if application.must_launch && activity.launches == 0 {
        return Some(
            "the application succeeded without launching a kernel, which it must".to_owned(),
        );
    }

    // A C program is written as a test, and one of events or transfers needs no kernel.
    let has_used_driver = match application.program {
        Program::C => observation.has_created_context,
        Program::Command(_) => has_done_required_work(application, activity),
    };
    if has_used_driver {
        return None;
    }
    Some(
        "the application succeeded without building a program or launching a kernel, \
         so it may have fallen back to its own code"
            .to_owned(),
    )
}

/// Tells whether a command has given the driver enough to do for a pass to count.
pub fn has_done_required_work(application: &Application, activity: &Activity) -> bool {
    activity.launches > 0 || (activity.programs_built > 0 && !application.must_launch)
}

/// Adds to a failure where the application was, and the first error that it got.
fn with_place(mut failure: Outcome, observation: &Observation) -> Outcome {
    let activity = &observation.activity;
    let mut message = failure.message.take().unwrap_or_default();

    if let Some(place) = activity.describe_place() {
        if failure.status != Status::Fail {
            message = format!("{message} {place}");
        } else if !activity.calls_in_progress.is_empty() {
            // A shell reports the crash of its child as an exit status.
            message = format!("{message}; a process of it ended {place}");
        }
    }
    if let Some(first_error) = &activity.first_error {
        message = format!("{message}; before that, {first_error}");
        failure.error = Some(first_error.error.clone());
    }

    let is_build_call = |call: &String| BUILD_CALLS.contains(&call.as_str());
    let has_failed_to_build = failure.status == Status::Fail && activity.failed_builds > 0;
    if has_failed_to_build || activity.calls_in_progress.iter().any(is_build_call) {
        failure.phase = Some(Phase::Build);
    }
    failure.message = Some(message);
    failure
}
