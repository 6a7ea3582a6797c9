//! Judges an attempt by the way it ended: the worker reported, ran out of time, or died.

use super::{
    application,
    facts::{AttemptFacts, Death, Ending, TimeoutCause, Transcript},
    lateness::lateness,
    other_causes, stops,
};
use crate::{
    agent::protocol::Actor,
    analysis::logs::diagnostic,
    model::{Outcome, Phase, Status, limits},
};

pub fn verdict(attempt: &AttemptFacts) -> Outcome {
    let outcome = with_evidence(apparent_verdict(attempt), attempt);

    match other_causes::find(&outcome, attempt) {
        Some(cause) => Outcome {
            status: cause.status,
            message: Some(cause.message),
            ..outcome
        },
        None => with_drivers_explanation(outcome),
    }
}

/// Returns the verdict that the ending suggests, before any log has been searched for other causes.
fn apparent_verdict(attempt: &AttemptFacts) -> Outcome {
    let transcript = &attempt.transcript;
    let phase = transcript.phase.unwrap_or(Phase::Setup);
    let blocked = |message: String| Outcome::new(Status::Blocked, phase, message);

    if let Some(panic) = &transcript.panic {
        return blocked(format!("a fault of clmatrix, please report it: {panic}"));
    }

    if let Some(application) = &attempt.plan.application {
        return application::verdict(application, attempt);
    }

    if let Some(end) = &transcript.plan_end {
        let reported = stops::verdict(end, attempt);
        // The worker reports before it releases its objects. A crash or a hang in the release
        // overrules a pass, but no other status.
        if reported.status != Status::Pass || attempt.ending == Ending::Answered {
            return reported;
        }
    }

    match &attempt.ending {
        Ending::Answered => blocked("the worker gave no report".into()),
        Ending::NotSent(error) => blocked(format!("cannot prepare the case: {error}")),
        Ending::CutOff => blocked("the time was up".into()),
        Ending::TimedOut(timeout_cause) => timeout_verdict(*timeout_cause, phase, attempt),
        Ending::Died(death) => Outcome {
            signal: Some(death.cause.clone()),
            ..death_verdict(death, phase, transcript)
        },
    }
}

fn timeout_verdict(timeout_cause: TimeoutCause, phase: Phase, attempt: &AttemptFacts) -> Outcome {
    let blocked = |message: &str| Outcome::new(Status::Blocked, phase, message);

    match timeout_cause {
        TimeoutCause::DriverLate { limit } => {
            let late = lateness(&format!("the {phase}"), limit, attempt);
            Outcome::new(late.status, phase, late.message)
        }
        TimeoutCause::Starved => blocked(
            "the machine is too busy, or the output too slow, to tell a hang from a slow run",
        ),
        TimeoutCause::OwnWork => {
            blocked("clmatrix itself took too long to make or compare the data")
        }
    }
}

fn death_verdict(death: &Death, phase: Phase, transcript: &Transcript) -> Outcome {
    let cause = &death.cause;
    let blocked = |message: String| Outcome::new(Status::Blocked, phase, message);
    let crashed = |message: String| Outcome::new(Status::Crash, phase, message);
    let was_in_driver = transcript.actor == Actor::Driver && phase != Phase::Check;

    if death.was_killed_from_outside {
        blocked(format!(
            "{cause} from outside ended the worker; is memory short, or a limit too low?"
        ))
    } else if was_in_driver {
        crashed(format!("{cause} during the {phase}"))
    } else if transcript.driver_wrote {
        // The code of clmatrix cannot write out of bounds, so the driver must have done it.
        crashed(format!(
            "{cause} after the kernel had ended, which points to damaged memory"
        ))
    } else {
        blocked(format!(
            "{cause} while clmatrix, not the driver, was at work"
        ))
    }
}

/// Adds the logs and the times of the attempt to its outcome.
fn with_evidence(outcome: Outcome, attempt: &AttemptFacts) -> Outcome {
    let transcript = &attempt.transcript;
    Outcome {
        log: transcript.build_log.clone(),
        stdout: transcript.stdout.clone(),
        stderr: transcript.stderr.clone(),
        backtrace: transcript.backtrace.clone(),
        build_seconds: transcript.build_seconds.map(limits::round_to_microseconds),
        kernel_seconds: transcript
            .plan_end
            .as_ref()
            .and_then(|end| end.kernel_seconds),
        kernel_log: attempt.kernel_log.clone(),
        ..outcome
    }
}

/// Appends to the message what the driver said: its first compiler error, or why it aborted.
fn with_drivers_explanation(mut outcome: Outcome) -> Outcome {
    let explanation = match outcome.status {
        Status::Fail if outcome.error.is_some() => diagnostic::first_error(&outcome),
        Status::Crash => diagnostic::abort_message(&outcome),
        _ => None,
    };

    if let Some(explanation) = explanation
        && let Some(message) = &mut outcome.message
    {
        *message = format!("{message}: {explanation}");
    }
    outcome
}
