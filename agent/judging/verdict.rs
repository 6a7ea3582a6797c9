//! The decision table that turns each kind of [`Facts`] into a verdict.

use super::{
    attempt,
    facts::{Facts, LockupEvidence},
};
use crate::{
    agent::system::kernel_log,
    model::{Attempt, Lockup, Outcome, Phase, Status},
};

pub fn judge(facts: Facts) -> Outcome {
    match facts {
        Facts::Attempted(attempt) => attempt::verdict(&attempt),
        Facts::InvalidCase { mistake } => blocked(format!("a mistake in the case: {mistake}")),
        Facts::MissingCapability { reason } => skipped(reason),
        Facts::TaggedAsRisky => {
            skipped("it can lock a machine; --allow-lockups runs it on a GPU".into())
        }
        Facts::UndefinedOnGpu => skipped("undefined behaviour is not safe on a GPU".into()),
        Facts::LockedUpBefore(lockup) => blocked(lockup_message(lockup)),
        Facts::WorkerDidNotStart { error } => blocked(format!("cannot start a worker: {error}")),
        Facts::MemoryNotReturned { error } => blocked(format!(
            "cannot get the memory that the worker has read: {error}. Is the temporary folder full?"
        )),
        Facts::TrivialKernelFailed {
            trivial,
            worked_before,
        } => {
            let error = trivial.message.as_deref().unwrap_or_default();
            let message = if worked_before {
                driver_stopped_working_message(error)
            } else {
                driver_never_worked_message(error)
            };
            Outcome {
                log: trivial.log,
                stderr: trivial.stderr,
                error: trivial.error,
                ..blocked(message)
            }
        }
        Facts::MachineWentDown(evidence) => lockup_verdict(evidence),
    }
}

/// Returns whether `attempt` is the result of the case. If not, a fresh worker has to try again.
pub fn is_final_attempt(attempt: &Attempt, earlier: &[Attempt]) -> bool {
    let is_second_attempt = !earlier.is_empty();
    if is_second_attempt {
        return true;
    }

    let status = attempt.outcome.status;
    // In a reused worker, the previous case may have caused what blocks this one.
    let is_blocked_in_reused_worker = status == Status::Blocked && !attempt.fresh;
    !status.is_failure() && !is_blocked_in_reused_worker
}

fn skipped(message: String) -> Outcome {
    Outcome::new(Status::Skip, Phase::Setup, message)
}

fn blocked(message: String) -> Outcome {
    Outcome::new(Status::Blocked, Phase::Setup, message)
}

fn driver_stopped_working_message(error: &str) -> String {
    format!("the driver no longer runs a trivial kernel ({error}). Reset the GPU or reboot")
}

fn driver_never_worked_message(error: &str) -> String {
    format!(
        "the driver cannot run a trivial kernel ({error}). Check that it is installed whole, \
         that it supports this hardware, and that the temporary folder has room"
    )
}

/// Judges a case that was running when the machine went down.
fn lockup_verdict(evidence: LockupEvidence) -> Outcome {
    let (status, message) = match proof_of_lockup(&evidence) {
        Some(proof) => (Status::Hang, format!("it took the machine down: {proof}")),
        None => (Status::Blocked, lockup_message(Lockup::Suspected)),
    };
    Outcome {
        message: Some(message),
        kernel_log: evidence.kernel_log,
        ..Outcome::from_status(status)
    }
}

/// Returns what proves that the case took the machine down. Proof is needed because the machine
/// may have lost its power, or another case may have been the cause.
fn proof_of_lockup(evidence: &LockupEvidence) -> Option<&'static str> {
    if !evidence.ran_alone || evidence.was_edited {
        return None;
    }
    if evidence.was_retry {
        return Some("it did so again when it was retried");
    }
    if let Some(log) = &evidence.kernel_log
        && kernel_log::reports_gpu_hang(log)
    {
        return Some("the kernel logged a GPU hang");
    }
    None
}

fn lockup_message(lockup: Lockup) -> String {
    let reason = match lockup {
        Lockup::Suspected => "suspected lock-up: the machine went down while this case ran",
        Lockup::Confirmed => "not run, since it takes this machine down",
    };
    format!("{reason}; --retry-lockups runs it again")
}
