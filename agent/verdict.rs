//! From what a worker said and how it ended to an outcome. In doubt, the driver is not blamed.

use bstr::ByteSlice;

use super::{
    deadline::Overrun,
    supervise::{Ending, Transcript},
    system::{kernel_log, os},
};
use crate::{
    analysis::diagnostic,
    model::{Outcome, Phase, Plan, Status},
    text::pattern,
};

pub fn conclude(plan: &Plan, ending: &Ending, heard: Transcript, system_log: &str) -> Outcome {
    let phase = heard.phase.unwrap_or(Phase::Setup);
    let blocked = |why: String| Outcome::new(Status::Blocked, phase, why);
    let said = match (heard.outcome, heard.misprint) {
        (Some(said), Some(misprint)) if said.status == Status::Pass => {
            Some(Outcome { kernel_seconds: said.kernel_seconds, ..Outcome::of_mismatch(misprint) })
        }
        (said, _) => said,
    };
    let verdict = match (heard.panic, said, ending) {
        (Some(why), ..) => blocked(format!("a fault of clmatrix, please report it: {why}")),
        // What goes wrong in the release takes nothing from an earlier failure.
        (_, Some(said), _) if said.status != Status::Pass => said,
        (_, Some(said), Ending::Answered) => said,
        (_, None, Ending::Answered) => blocked("the worker gave no verdict".into()),
        (_, _, Ending::Unsent(error)) => blocked(format!("cannot prepare the case: {error}")),
        (_, _, Ending::Overran(Overrun::Starved)) => blocked(
            "the machine is too busy, or the output too slow, to tell a hang from a slow run"
                .into(),
        ),
        (_, _, Ending::Overran(Overrun::Late { limit, .. })) => {
            let seconds = (limit.as_secs_f64() * 10.0).round() / 10.0;
            Outcome::new(
                Status::Hang,
                phase,
                format!("the {phase} had not ended after {seconds} s"),
            )
        }
        (_, _, Ending::Died(status)) => {
            let cause = os::cause_of_death(*status);
            let ended = if os::was_killed(*status) {
                blocked(format!("{cause} from outside ended the worker; is memory short?"))
            } else if phase == Phase::Check {
                let why = "after the kernel had ended, which points to damaged memory";
                Outcome::new(Status::Crash, phase, format!("{cause} {why}"))
            } else {
                Outcome::new(Status::Crash, phase, format!("{cause} during the {phase}"))
            };
            Outcome { signal: Some(cause), ..ended }
        }
    };
    let outcome = Outcome {
        log: heard.log,
        stdout: heard.stdout.into_log(),
        stderr: heard.stderr.into_log(),
        backtrace: heard.backtrace.into_log(),
        build_seconds: heard.build_seconds.map(to_microseconds),
        kernel_log: kernel_log::faults(system_log),
        ..verdict
    };
    reconsider(plan, outcome)
}

pub fn to_microseconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

/// Reads the logs for a better message, or for a cause that is not the driver's.
fn reconsider(plan: &Plan, mut outcome: Outcome) -> Outcome {
    // A full disk also refuses a program that has to be refused.
    let ended_in_error = outcome.status.is_failure() || outcome.error.is_some();
    if let Some(why) = excuse(plan, &outcome).filter(|_| ended_in_error) {
        return Outcome { status: Status::Blocked, message: Some(why), ..outcome };
    }
    if outcome.status != Status::Fail {
        return outcome;
    }
    if outcome.kernel_log.as_deref().is_some_and(kernel_log::tells_of_a_hang) {
        let message = Some("the system reset the GPU, which had stopped answering".into());
        return Outcome { status: Status::Hang, message, ..outcome };
    }
    if let (Some(_), Some(first)) = (&outcome.error, diagnostic::first_error(&outcome)) {
        outcome.message = outcome.message.map(|message| format!("{message}: {first}"));
    }
    outcome
}

fn excuse(plan: &Plan, outcome: &Outcome) -> Option<String> {
    let logs = || [&outcome.log, &outcome.stderr].into_iter().flatten();
    let shortage = pattern!(
        "No space left on device|Disk quota exceeded|Too many open files|Read-only file system"
    );
    if let Some(found) = logs().find_map(|log| shortage.find(log)) {
        return Some(format!("the machine, not the driver, failed: {}", found.as_str()));
    }
    let missing = logs().find_map(|log| pattern!("'([^'\n]+)' file not found").captures(log))?;
    let name = &missing[1];
    // A driver that was handed headers, and misses one that no source names, has taken another file.
    let (headers, is_named) =
        (&plan.build.headers, plan.build.texts().any(|text| text.contains_str(name)));
    let is_the_drivers = headers.contains_key(name) || !headers.is_empty() && !is_named;
    (!is_the_drivers && outcome.status != Status::Pass)
        .then(|| format!("the compiler does not find `{name}`; put it beside the case"))
}
