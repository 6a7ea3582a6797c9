//! Decides for `--fail-on` whether a result makes its run fail.
//!
//! The run's own status decides whether a case failed. The history only says whether that failure
//! is known, and whether it is new.

use crate::{
    analysis::{Cell, Column, Fault, History, Lineage, LineageColumn, Standing},
    model::{CaseId, CaseResult, Lockup, Revision, StackNo, Status},
};

/// What the gate looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    /// The gate finds the failures of cases that used to pass.
    Regression,
    /// The gate finds every failure.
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

    /// Returns the latest result of the cell, without its message.
    pub fn latest_of(cell: &Cell) -> Self {
        Self {
            case: cell.case.clone(),
            revision: cell.revision.clone(),
            status: cell.latest.status,
            lockup: cell.lockup,
            message: None,
        }
    }
}

/// What the gate makes of one result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateFinding {
    /// The case passed, was skipped, is known to fail, or fails in a way that the gate does not
    /// look for.
    Clear,
    /// The case fails in the way that the gate looks for.
    Found,
    /// The case was blocked, so nobody knows whether it passes.
    Unjudged,
}

/// The history without the run that is judged, and with it.
pub struct GateHistory<'a> {
    pub before_run: &'a History,
    pub after_run: &'a History,
    /// This is the stack that the run was on.
    pub stack: Option<StackNo>,
}

impl Gate {
    pub fn judge(self, result: &GateResult, history: &GateHistory) -> GateFinding {
        match result.status {
            Status::Pass | Status::Skip => GateFinding::Clear,
            Status::Blocked => {
                let is_known_lockup = result.lockup.is_some() && history.is_known(result);
                if is_known_lockup {
                    GateFinding::Clear
                } else {
                    GateFinding::Unjudged
                }
            }
            Status::Fail | Status::Hang | Status::Crash => self.judge_failure(result, history),
        }
    }

    fn judge_failure(self, failure: &GateResult, history: &GateHistory) -> GateFinding {
        if history.is_known(failure) {
            return GateFinding::Clear;
        }
        match self {
            Self::Failure => GateFinding::Found,
            Self::Regression if history.is_regression(failure) => GateFinding::Found,
            Self::Regression => GateFinding::Clear,
        }
    }
}

impl GateHistory<'_> {
    /// Returns whether the result is part of a fault that someone has marked as known.
    fn is_known(&self, result: &GateResult) -> bool {
        let Some(fault) = self.fault_of(result) else {
            return false;
        };
        self.after_run.mark_of(fault).is_some_and(|mark| mark.known)
    }

    fn is_regression(&self, failure: &GateResult) -> bool {
        if let Some(fault) = self.fault_of(failure) {
            return fault.is_regression();
        }

        // The history waits for more failures before it sees a fault, and a gate must not wait.
        let Some(LineageColumn { lineage, column }) = self.column_of_run() else {
            return false;
        };
        used_to_pass_on(column.no, failure, self.before_run)
            || passes_on_previous_version(lineage, column, failure)
    }

    fn fault_of(&self, result: &GateResult) -> Option<&Fault> {
        let LineageColumn { lineage, column } = self.column_of_run()?;
        lineage.fault_at(&result.case, &result.revision, column.no)
    }

    fn column_of_run(&self) -> Option<LineageColumn<'_>> {
        self.after_run.find_column(self.stack?)
    }
}

/// Returns whether the case was good on the stack before the run, or passed there every time until
/// it began to fail.
fn used_to_pass_on(stack: StackNo, failure: &GateResult, before_run: &History) -> bool {
    let Some(LineageColumn { column, .. }) = before_run.find_column(stack) else {
        return false;
    };
    let Some(cell) = column.cell_of_revision(&failure.case, &failure.revision) else {
        return false;
    };
    cell.standing().is_good() || cell.passed_until_it_began_to_fail()
}

/// Returns whether the case is good on the nearest older stack that has a verdict on it.
fn passes_on_previous_version(lineage: &Lineage, column: &Column, failure: &GateResult) -> bool {
    let older_columns = lineage
        .columns
        .iter()
        .take_while(|older| older.no != column.no);
    let previous_standing = older_columns
        .filter_map(|older| older.cell_of_revision(&failure.case, &failure.revision))
        .map(Cell::standing)
        .filter(|standing| *standing != Standing::Unknown)
        .last();
    previous_standing.is_some_and(Standing::is_good)
}
