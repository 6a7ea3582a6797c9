//! `--fail-on`: what one run's own verdicts come to.

use crate::{
    analysis::{Cell, Column, History, Lineage, Standing},
    model::{CaseId, CaseResult, Lockup, Revision, StackNo, Status},
};

/// What the gate looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Regression,
    Failure,
}

/// A result without its evidence.
#[derive(Clone, Debug)]
pub struct GateResult {
    pub case: CaseId,
    pub revision: Revision,
    pub status: Status,
    pub lockup: Option<Lockup>,
    pub message: Option<String>,
}

impl GateResult {
    pub fn of(result: &CaseResult) -> Self {
        Self {
            case: result.case.clone(),
            revision: result.revision.clone(),
            status: result.outcome.status,
            lockup: result.lockup,
            message: result.outcome.message.clone(),
        }
    }

    pub fn last_of(cell: &Cell) -> Self {
        Self {
            case: cell.case.clone(),
            revision: cell.revision.clone(),
            status: cell.latest.status,
            lockup: cell.lockup,
            message: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateFinding {
    /// It passed, was skipped, is known to fail, or fails in a way that the gate does not look for.
    Clear,
    Found,
    /// It was blocked, so nobody knows whether it holds.
    Unjudged,
}

/// The history only says whether a failure is known, and whether it is new.
pub struct GateHistory<'a> {
    pub before_run: &'a History,
    pub after_run: &'a History,
    /// The stack that the run was on.
    pub stack: Option<StackNo>,
}

impl Gate {
    pub fn judge(self, verdict: &GateResult, background: &GateHistory) -> GateFinding {
        let place = background
            .stack
            .and_then(|no| background.after_run.find(no));
        let fault = place.and_then(|(lineage, column)| {
            lineage.fault_at(&verdict.case, &verdict.revision, column.no)
        });
        let mark = fault.and_then(|fault| background.after_run.mark(fault));
        let is_known = mark.is_some_and(|mark| mark.known);
        match verdict.status {
            Status::Pass | Status::Skip => GateFinding::Clear,
            Status::Blocked if is_known && verdict.lockup.is_some() => GateFinding::Clear,
            Status::Blocked => GateFinding::Unjudged,
            _ if is_known => GateFinding::Clear,
            _ if self == Self::Failure => GateFinding::Found,
            _ => {
                let is_regression = match (fault, place) {
                    (Some(fault), _) => fault.is_regression(),
                    (None, Some((lineage, column))) => {
                        held_here(verdict, column, background.before_run)
                            || held_on_version_before(verdict, lineage, column)
                    }
                    (None, None) => false,
                };
                if is_regression {
                    GateFinding::Found
                } else {
                    GateFinding::Clear
                }
            }
        }
    }
}

/// Whether it passed on this stack every time, until it began to fail. The history waits for more
/// failures before it calls that a fault, and a gate must not.
fn held_here(verdict: &GateResult, column: &Column, before_run: &History) -> bool {
    let earlier = before_run.find(column.no);
    let cell = earlier.and_then(|(_, column)| column.cell_of(&verdict.case, &verdict.revision));
    cell.is_some_and(|cell| {
        let failures_in_a_row = cell.recent.trailing_ones();
        cell.standing().is_good()
            || cell.passes > 0 && cell.failures + cell.flakes == failures_in_a_row
    })
}

fn held_on_version_before(verdict: &GateResult, lineage: &Lineage, column: &Column) -> bool {
    let older = lineage
        .columns
        .iter()
        .take_while(|older| older.no != column.no);
    let cells = older.filter_map(|older| older.cell_of(&verdict.case, &verdict.revision));
    let standings = cells
        .map(Cell::standing)
        .filter(|standing| *standing != Standing::Unknown);
    standings.last().is_some_and(Standing::is_good)
}

#[cfg(test)]
mod tests {
    use std::{collections::HashMap, sync::Arc};

    use super::*;
    use crate::analysis::{Catalog, Mark, tests::of};

    fn verdict(status: Status) -> GateResult {
        GateResult {
            case: "a".into(),
            revision: "1".into(),
            status,
            lockup: None,
            message: None,
        }
    }

    /// The run is on the last stack of `after_run`, which is an invented history.
    fn judged(
        gate: Gate,
        verdict: &GateResult,
        before_run: &str,
        after_run: &History,
    ) -> GateFinding {
        let stack = after_run.columns().map(|(_, column)| column.no).max();
        gate.judge(
            verdict,
            &GateHistory {
                before_run: &of(before_run),
                after_run,
                stack,
            },
        )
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
            let found = judged(Gate::Regression, &verdict(Status::Fail), before, &of(after));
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
                judged(Gate::Failure, &verdict(status), history, &of(history)),
                expected
            );
        }
    }

    #[test]
    fn a_known_fault_excuses_a_failure_and_a_lock_up_but_no_other_block() {
        let marked = |known| {
            let mark = Mark {
                known,
                ..Mark::blank(StackNo(1), chrono::Utc::now())
            };
            let marks = HashMap::from([("a".into(), vec![mark])]);
            History {
                catalog: Arc::new(Catalog {
                    marks,
                    ..Catalog::default()
                }),
                ..of("1:P 2:H")
            }
        };
        let locked_up = GateResult {
            lockup: Some(Lockup::Confirmed),
            ..verdict(Status::Blocked)
        };
        for (verdict, known, expected) in [
            (&verdict(Status::Hang), true, GateFinding::Clear),
            (&verdict(Status::Hang), false, GateFinding::Found),
            (&locked_up, true, GateFinding::Clear),
            (&locked_up, false, GateFinding::Unjudged),
            (&verdict(Status::Blocked), true, GateFinding::Unjudged),
        ] {
            for gate in [Gate::Regression, Gate::Failure] {
                assert_eq!(judged(gate, verdict, "1:P", &marked(known)), expected);
            }
        }
    }
}
