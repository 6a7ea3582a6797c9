//! Describes one fault: the stacks on which a case fails, and the steps that broke and fixed it.

use crate::{
    analysis::{Cause, Column, ColumnCell, ConditionChange},
    model::{CaseId, Revision, StackNo, Status},
};

/// A move from one stack to another.
#[derive(Clone, Copy)]
pub struct StackStep<'a> {
    pub from: &'a Column,
    pub to: &'a Column,
}

impl StackStep<'_> {
    /// Returns what differs across the step. That is nothing if a case turned on a single stack.
    pub fn causes(self) -> Vec<Cause> {
        self.from.differences(self.to)
    }

    pub fn conditions_changed(self) -> Vec<ConditionChange> {
        self.from.conditions_changed(self.to)
    }

    fn is_ordered_by_time(self) -> bool {
        self.from.no != self.to.no && self.from.lacks_order_with(self.to)
    }
}

/// One case failing in one lineage over a range of versions.
#[derive(Clone)]
pub struct Fault {
    /// This is `None` if no version before the fault is known to be good.
    pub last_good: Option<ColumnCell>,
    /// The failing cells are in version order, and there is at least one.
    pub bad: Vec<ColumnCell>,
    pub fixed_in: Option<ColumnCell>,
    /// Says how many of `bad` come before the fix. More can follow it, where a newer driver runs
    /// with the old SDK, OS or settings.
    pub(super) bad_count_at_fix: usize,
    /// Another revision of the case has run since.
    pub is_outdated: bool,
}

impl Fault {
    pub fn case(&self) -> &CaseId {
        &self.first_bad().cell().case
    }

    pub fn revision(&self) -> &Revision {
        &self.first_bad().cell().revision
    }

    pub fn first_bad(&self) -> &ColumnCell {
        self.bad.first().expect("a fault has a bad stack")
    }

    pub fn last_bad(&self) -> &ColumnCell {
        self.bad.last().expect("a fault has a bad stack")
    }

    pub fn is_regression(&self) -> bool {
        self.last_good.is_some()
    }

    pub fn is_open(&self) -> bool {
        self.fixed_in.is_none()
    }

    /// Returns whether the stack is one of the bad ones.
    pub fn fails_on(&self, stack: StackNo) -> bool {
        self.bad.iter().any(|bad| bad.column.no == stack)
    }

    pub fn is_fixed_in(&self, stack: StackNo) -> bool {
        self.fixed_in
            .as_ref()
            .is_some_and(|fixed| fixed.column.no == stack)
    }

    /// Returns how the case fails on the last bad stack.
    pub fn status(&self) -> Status {
        self.last_bad().failure_status()
    }

    /// Returns the message with which the case failed on the first bad stack.
    pub fn message(&self) -> &str {
        let cell = self.first_bad().cell();
        cell.message.as_deref().unwrap_or_default()
    }

    /// Returns where a `fail` turned into the `hang` or `crash` that it is now.
    pub fn worse_in(&self) -> Option<&ColumnCell> {
        let last_plain_fail = self
            .bad
            .iter()
            .rposition(|bad| bad.failure_status() == Status::Fail)?;
        self.bad.get(last_plain_fail + 1)
    }

    /// Returns the step from the last good stack to the first bad one.
    pub fn breaking_step(&self) -> Option<StackStep<'_>> {
        let last_good = self.last_good.as_ref()?;
        Some(StackStep {
            from: &last_good.column,
            to: &self.first_bad().column,
        })
    }

    /// Returns the step to the stack that passes again, from the bad stack that is most like it.
    pub fn fixing_step(&self) -> Option<StackStep<'_>> {
        let fixed = self.fixed_in.as_ref()?;
        let bad = closest_predecessor(self.bad_before_fix(), fixed)?;
        Some(StackStep {
            from: &bad.column,
            to: &fixed.column,
        })
    }

    /// Returns what may have broken the case.
    pub fn broken_by(&self) -> Vec<Cause> {
        self.breaking_step()
            .map(StackStep::causes)
            .unwrap_or_default()
    }

    /// Returns what may have fixed the case.
    pub fn fixed_by(&self) -> Vec<Cause> {
        self.fixing_step()
            .map(StackStep::causes)
            .unwrap_or_default()
    }

    /// Returns whether the break or the fix rests on the time at which the stacks were first seen,
    /// because their versions have no order.
    pub fn is_ordered_by_time(&self) -> bool {
        [self.breaking_step(), self.step_from_last_bad_to_fix()]
            .into_iter()
            .flatten()
            .any(StackStep::is_ordered_by_time)
    }

    fn step_from_last_bad_to_fix(&self) -> Option<StackStep<'_>> {
        Some(StackStep {
            from: &self.bad_before_fix().last()?.column,
            to: &self.fixed_in.as_ref()?.column,
        })
    }

    fn bad_before_fix(&self) -> &[ColumnCell] {
        &self.bad[..self.bad_count_at_fix]
    }
}

/// Picks the cell of `earlier` from which the step to `target` has the fewest causes.
///
/// Cells of the target's platform go first, and of those only the ones with the driver of the last
/// are considered. The target's own stack is closest of
/// all, and the later cell wins a tie.
pub(super) fn closest_predecessor<'a>(
    earlier: &'a [ColumnCell],
    target: &ColumnCell,
) -> Option<&'a ColumnCell> {
    let is_on_its_platform = |cell: &ColumnCell| cell.column.same_platform(&target.column);
    let last_on_its_platform = earlier.iter().rfind(|cell| is_on_its_platform(cell));
    let last = last_on_its_platform.or(earlier.last())?;
    earlier
        .iter()
        .rev()
        .filter(|candidate| candidate.column.same_driver(&last.column))
        .filter(|candidate| last_on_its_platform.is_none() || is_on_its_platform(candidate))
        .min_by_key(|candidate| {
            let is_another_stack = candidate.column.no != target.column.no;
            let cause_count = candidate.column.differences(&target.column).len();
            (is_another_stack, cause_count)
        })
}
