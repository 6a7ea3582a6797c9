//! Tests what `--fail-on` makes of a result in an invented history.

use super::*;
use crate::{
    analysis::queries::gate::{Gate, GateFinding, GateHistory, GateResult},
    model::Lockup,
};

fn gate_result(status: Status) -> GateResult {
    GateResult {
        case: "a".into(),
        revision: "1".into(),
        status,
        lockup: None,
        message: None,
    }
}

/// Judges a result of a run on the last stack of `after_run`.
fn judge(gate: Gate, result: &GateResult, before_run: &str, after_run: &History) -> GateFinding {
    let stacks = after_run.lineage_columns().map(|stack| stack.column.no);
    let history = GateHistory {
        before_run: &history_of(before_run),
        after_run,
        stack: stacks.max(),
    };
    gate.judge(result, &history)
}

#[test]
fn a_failure_is_a_regression_if_the_case_held_before() {
    for (before, after, expected) in [
        ("1:P", "1:P 2:F", GateFinding::Found),
        ("1:", "1:F", GateFinding::Clear),
        ("1:F", "1:F 2:F", GateFinding::Clear),
        // The history calls none of these a fault yet.
        ("1:P", "1:PF", GateFinding::Found),
        ("1:PF", "1:PFF", GateFinding::Found),
        ("1:P 2:S 3:FP", "1:P 2:S 3:FPF", GateFinding::Found),
        // The pass is dated ahead of this run.
        ("1:P", "1:FP", GateFinding::Found),
        // It has come and gone all along.
        ("1:PFP", "1:PFPF", GateFinding::Clear),
        ("1:fF", "1:fFF", GateFinding::Clear),
        ("1:FPfF", "1:FPfFF", GateFinding::Clear),
        ("1:P 2:PFPF 3:F", "1:P 2:PFPF 3:FF", GateFinding::Clear),
        ("1:P 2:PFPF", "1:P 2:PFPF 3:F", GateFinding::Clear),
    ] {
        let found = judge(
            Gate::Regression,
            &gate_result(Status::Fail),
            before,
            &history_of(after),
        );
        assert_eq!(found, expected, "{after}");
    }
}

#[test]
fn the_runs_own_status_decides_whatever_the_history_holds() {
    for (status, history, expected) in [
        (Status::Pass, "1:P 2:F", GateFinding::Clear),
        (Status::Skip, "1:P 2:F", GateFinding::Clear),
        (Status::Crash, "1:PPPP", GateFinding::Found),
        (Status::Fail, "1:F", GateFinding::Found),
        (Status::Blocked, "1:PPPP", GateFinding::Unjudged),
    ] {
        assert_eq!(
            judge(
                Gate::Failure,
                &gate_result(status),
                history,
                &history_of(history)
            ),
            expected
        );
    }
}

#[test]
fn a_known_fault_excuses_a_failure_and_a_lock_up_but_no_other_block() {
    let marked = |known| {
        let mark = Mark {
            known,
            ..Mark::blank(StackNo(1), Utc::now())
        };
        with_mark(history_of("1:P 2:H"), mark)
    };
    let locked_up = GateResult {
        lockup: Some(Lockup::Confirmed),
        ..gate_result(Status::Blocked)
    };
    for (result, known, expected) in [
        (&gate_result(Status::Hang), true, GateFinding::Clear),
        (&gate_result(Status::Hang), false, GateFinding::Found),
        (&locked_up, true, GateFinding::Clear),
        (&locked_up, false, GateFinding::Unjudged),
        (&gate_result(Status::Blocked), true, GateFinding::Unjudged),
    ] {
        for gate in [Gate::Regression, Gate::Failure] {
            assert_eq!(judge(gate, result, "1:P", &marked(known)), expected);
        }
    }
}
