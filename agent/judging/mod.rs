//! The one place where a status is decided. Everything here is a pure function of the facts that
//! the worker, the supervisor and the journal report. In doubt, the driver is not blamed.

mod attempt;
pub mod capabilities;
mod errors;
mod facts;
#[cfg(test)]
mod tests;

pub use facts::{Attempted, Death, Ending, Facts, LockupEvidence, Overrun, Transcript};

use super::system::kernel_log;
use crate::model::{Attempt, Lockup, Outcome, Phase, Status};

pub fn verdict(facts: Facts) -> Outcome {
    let skip = |why: String| Outcome::new(Status::Skip, Phase::Setup, why);
    let blocked = |why: String| Outcome::new(Status::Blocked, Phase::Setup, why);
    match facts {
        Facts::Attempted(attempted) => attempt::verdict(*attempted),
        Facts::InvalidCase { mistake } => blocked(format!("a mistake in the case: {mistake}")),
        Facts::DeviceLacks { reason } => skip(reason),
        Facts::TaggedAsRisky => {
            skip("it can lock a machine; --allow-lockups runs it on a GPU".into())
        }
        Facts::UndefinedOnGpu => skip("undefined behaviour is not safe on a GPU".into()),
        Facts::LockedUpBefore(lockup) => blocked(held_back(lockup)),
        Facts::NoWorker { error } => blocked(format!("cannot start a worker: {error}")),
        Facts::TrivialKernelFailed {
            trivial,
            worked_before,
        } => {
            let message = why_unusable(&trivial, worked_before);
            let Outcome {
                log, stderr, error, ..
            } = *trivial;
            Outcome {
                log,
                stderr,
                error,
                ..blocked(message)
            }
        }
        Facts::MachineWentDown(witnessed) => {
            let (status, message) = match proof_of_lockup(&witnessed) {
                Some(proof) => (Status::Hang, format!("it took the machine down: {proof}")),
                None => (Status::Blocked, held_back(Lockup::Suspected)),
            };
            let kernel_log = witnessed.kernel_log;
            Outcome {
                message: Some(message),
                kernel_log,
                ..Outcome::bare(status)
            }
        }
    }
}

/// Whether an attempt is the case's result, or a fresh worker has to try again.
pub fn settles(attempt: &Attempt, earlier: &[Attempt]) -> bool {
    // What blocks a case in a reused worker may be the doing of the case before it.
    let may_be_inherited = attempt.outcome.status == Status::Blocked && !attempt.fresh;
    let is_doubtful = attempt.outcome.status.is_failure() || may_be_inherited;
    !is_doubtful || !earlier.is_empty()
}

/// The machine may also have lost its power, or another case may have done it.
fn proof_of_lockup(witnessed: &LockupEvidence) -> Option<&'static str> {
    if !witnessed.ran_alone || witnessed.was_variant {
        None
    } else if witnessed.was_retry {
        Some("it did so again when it was retried")
    } else if witnessed
        .kernel_log
        .as_deref()
        .is_some_and(kernel_log::tells_of_a_hang)
    {
        Some("the kernel logged a GPU hang")
    } else {
        None
    }
}

fn held_back(lockup: Lockup) -> String {
    let why = match lockup {
        Lockup::Suspected => "suspected lock-up: the machine went down while this case ran",
        Lockup::Confirmed => "not run, since it takes this machine down",
    };
    format!("{why}; --retry-lockups runs it again")
}

fn why_unusable(trivial: &Outcome, worked_before: bool) -> String {
    let said = trivial.message.as_deref().unwrap_or_default();
    if worked_before {
        format!("the driver no longer runs a trivial kernel ({said}). Reset the GPU or reboot")
    } else {
        format!(
            "the driver cannot run a trivial kernel ({said}). Check that it is installed whole, \
             that it supports this hardware, and that the temporary folder has room"
        )
    }
}
