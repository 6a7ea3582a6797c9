//! One case failing over a range of versions, and the steps at which that began and ended.

use std::sync::Arc;

use super::find;
use crate::{
    analysis::{Cause, Cell, Column, ConditionChange},
    model::{CaseId, Revision, StackNo, Status},
};

/// A cell with its column.
#[derive(Clone)]
pub struct ColumnCell {
    pub column: Arc<Column>,
    index: usize,
}

impl ColumnCell {
    pub fn all(column: &Arc<Column>) -> impl Iterator<Item = Self> {
        (0..column.cells().len()).map(|index| Self {
            column: Arc::clone(column),
            index,
        })
    }

    pub fn cell(&self) -> &Cell {
        &self.column.cells()[self.index]
    }

    /// How it fails there.
    pub fn failure(&self) -> Status {
        self.cell()
            .last_failure
            .map_or(Status::Fail, |seen| seen.status)
    }
}

/// A move from one stack to another.
#[derive(Clone, Copy)]
pub struct StackStep<'a> {
    pub from: &'a Column,
    pub to: &'a Column,
}

impl StackStep<'_> {
    pub fn causes(self) -> Vec<Cause> {
        self.from.differences(self.to)
    }

    pub fn conditions_changed(self) -> Vec<ConditionChange> {
        self.from.conditions_changed(self.to)
    }
}

/// One case failing in one lineage over a range of versions.
#[derive(Clone)]
pub struct Fault {
    pub last_good: Option<ColumnCell>,
    /// In version order; never empty.
    pub bad: Vec<ColumnCell>,
    pub fixed_in: Option<ColumnCell>,
    /// How many of `bad` come before the fix. More follow where an old setting meets a newer driver.
    pub(super) before_fix: usize,
    /// Another revision of the case has run since.
    pub outdated: bool,
}

impl Fault {
    pub fn case(&self) -> &CaseId {
        &self.first_bad().cell().case
    }

    pub fn revision(&self) -> &Revision {
        &self.first_bad().cell().revision
    }

    pub fn first_bad(&self) -> &ColumnCell {
        &self.bad[0]
    }

    pub fn last_bad(&self) -> &ColumnCell {
        &self.bad[self.bad.len() - 1]
    }

    pub fn is_regression(&self) -> bool {
        self.last_good.is_some()
    }

    pub fn is_open(&self) -> bool {
        self.fixed_in.is_none()
    }

    pub fn includes(&self, stack: StackNo) -> bool {
        self.bad.iter().any(|point| point.column.no == stack)
    }

    /// How it fails on the last bad version.
    pub fn status(&self) -> Status {
        self.last_bad().failure()
    }

    /// How it failed on the first bad version.
    pub fn message(&self) -> &str {
        self.first_bad()
            .cell()
            .message
            .as_deref()
            .unwrap_or_default()
    }

    /// Where a `fail` turned into the `hang` or `crash` that it is now.
    pub fn worse_in(&self) -> Option<&ColumnCell> {
        let last_mild = self
            .bad
            .iter()
            .rposition(|point| point.failure() == Status::Fail)?;
        self.bad.get(last_mild + 1)
    }

    /// The step from the last good stack to the first bad one.
    pub fn breaking_step(&self) -> Option<StackStep<'_>> {
        Some(StackStep {
            from: &self.last_good.as_ref()?.column,
            to: &self.first_bad().column,
        })
    }

    /// The step to the stack that passes again, from the bad one that is most like it.
    pub fn fixing_step(&self) -> Option<StackStep<'_>> {
        let fixed = self.fixed_in.as_ref()?;
        let bad = find::nearest(&self.bad[..self.before_fix], fixed)?;
        Some(StackStep {
            from: &bad.column,
            to: &fixed.column,
        })
    }

    pub fn cause(&self) -> Vec<Cause> {
        self.breaking_step()
            .map(StackStep::causes)
            .unwrap_or_default()
    }

    pub fn fixed_by(&self) -> Vec<Cause> {
        self.fixing_step()
            .map(StackStep::causes)
            .unwrap_or_default()
    }

    /// Whether one of its steps rests on the time first seen, since the versions have no order.
    pub fn ordered_by_time(&self) -> bool {
        let fix = self.fixed_in.as_ref().map(|fixed| StackStep {
            from: &self.bad[self.before_fix - 1].column,
            to: &fixed.column,
        });
        let mut steps = self.breaking_step().into_iter().chain(fix);
        steps.any(|StackStep { from, to }| from.no != to.no && from.lacks_order_with(to))
    }
}
