//! The verdicts that need no attempt, and the rule for when an attempt is the result.

use super::scenario::{GPU_HANG, assert_outcome, refused_build};
use crate::{
    agent::judging::{Facts, LockupEvidence, is_final_attempt, judge},
    model::{Attempt, Lockup, Outcome, Status},
};

#[track_caller]
fn assert_lockup_verdict(evidence: LockupEvidence, expected: &str) {
    let kernel_log = evidence.kernel_log.clone();
    let outcome = judge(Facts::MachineWentDown(evidence));
    assert_outcome(&outcome, expected);
    assert_eq!(outcome.kernel_log, kernel_log);
}

#[test]
fn a_lock_up_is_proved_only_of_a_case_that_ran_alone_and_as_written() {
    let no_proof = || LockupEvidence {
        ran_alone: true,
        was_retry: false,
        was_edited: false,
        kernel_log: None,
    };
    assert_lockup_verdict(no_proof(), "blocked suspected lock-up*");

    let retried = LockupEvidence {
        was_retry: true,
        ..no_proof()
    };
    assert_lockup_verdict(retried, "hang it took the machine down: it did so again*");

    let logged = || LockupEvidence {
        kernel_log: Some(GPU_HANG.into()),
        ..no_proof()
    };
    assert_lockup_verdict(
        logged(),
        "hang it took the machine down: the kernel logged*",
    );

    let among_others = LockupEvidence {
        ran_alone: false,
        was_retry: true,
        ..logged()
    };
    assert_lockup_verdict(among_others, "blocked suspected lock-up*");

    let variant = LockupEvidence {
        was_edited: true,
        was_retry: true,
        ..logged()
    };
    assert_lockup_verdict(variant, "blocked suspected lock-up*");
}

#[test]
fn a_case_that_never_reached_the_driver_blames_nobody() {
    let unusable = |worked_before| {
        let trivial = refused_build("log").with_stderr("err").outcome().into();
        Facts::TrivialKernelFailed {
            trivial,
            worked_before,
        }
    };
    for (facts, expected) in [
        (
            Facts::InvalidCase {
                mistake: "x".into(),
            },
            "blocked a mistake in the case: x",
        ),
        (
            Facts::MissingCapability {
                reason: "needs x".into(),
            },
            "skip needs x",
        ),
        (Facts::TaggedAsRisky, "skip it can lock a machine*"),
        (Facts::UndefinedOnGpu, "skip undefined behaviour*"),
        (
            Facts::LockedUpBefore(Lockup::Confirmed),
            "blocked not run, since*",
        ),
        (
            Facts::WorkerDidNotStart { error: "x".into() },
            "blocked cannot start a worker: x",
        ),
        (
            unusable(false),
            "blocked the driver cannot run a trivial kernel (clCall*",
        ),
        (unusable(true), "blocked the driver no longer runs*"),
    ] {
        assert_outcome(&judge(facts), expected);
    }
    let outcome = judge(unusable(false));
    assert_eq!(
        Vec::from_iter(outcome.logs().map(|(_, text)| text)),
        ["log", "err"]
    );
    assert!(outcome.error.is_some());
}

#[test]
fn a_failure_takes_a_second_attempt_and_so_does_a_block_in_a_reused_worker() {
    let in_fresh_worker = |status| Attempt {
        fresh: true,
        outcome: Outcome::from_status(status),
    };
    let in_reused_worker = |status| Attempt {
        fresh: false,
        outcome: Outcome::from_status(status),
    };

    assert!(is_final_attempt(&in_reused_worker(Status::Pass), &[]));
    assert!(is_final_attempt(&in_reused_worker(Status::Skip), &[]));
    assert!(is_final_attempt(&in_fresh_worker(Status::Blocked), &[]));
    assert!(!is_final_attempt(&in_reused_worker(Status::Blocked), &[]));
    assert!(!is_final_attempt(&in_fresh_worker(Status::Fail), &[]));

    let earlier = [in_fresh_worker(Status::Fail)];
    assert!(is_final_attempt(&in_fresh_worker(Status::Hang), &earlier));
}
