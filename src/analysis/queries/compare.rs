//! Says what moving from one stack to another breaks and fixes.

use serde::Serialize;
use strum::{Display, VariantArray};

use crate::{
    analysis::{Cell, Column, Standing},
    model::{CaseId, Status},
};

/// How a case differs between two stacks. A comparison lists the kinds in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum ChangeKind {
    Broke,
    /// A `fail` turned into a `hang` or a `crash`.
    Worse,
    Fixed,
    #[strum(serialize = "still failing")]
    StillFailing,
    Flaky,
    /// The case fails on one side, and the other side has no verdict on that revision.
    #[strum(serialize = "not comparable")]
    NotComparable,
}

impl ChangeKind {
    /// Returns whether the verdict is known to have changed.
    pub fn is_change(self) -> bool {
        matches!(self, Self::Broke | Self::Worse | Self::Fixed)
    }

    /// Compares the cells of one case. Returns `None` if there is nothing to report, as when the
    /// case passes on both sides.
    pub fn between(from: Option<&Cell>, to: Option<&Cell>) -> Option<Self> {
        if let (Some(from), Some(to)) = (from, to)
            && are_comparable(from, to)
        {
            return Self::between_comparable(from, to);
        }

        let mut cells = [from, to].into_iter().flatten();
        if cells.any(|cell| cell.standing().is_bad()) {
            Some(Self::NotComparable)
        } else {
            None
        }
    }

    fn between_comparable(from: &Cell, to: &Cell) -> Option<Self> {
        if has_broken(from, to) {
            return Some(Self::Broke);
        }
        if from.standing() == Standing::Flaky || to.standing() == Standing::Flaky {
            return Some(Self::Flaky);
        }
        match (from.shown_result().status, to.shown_result().status) {
            (Status::Pass, _) => None,
            (_, Status::Pass) => Some(Self::Fixed),
            (Status::Fail, Status::Hang | Status::Crash) => Some(Self::Worse),
            _ => Some(Self::StillFailing),
        }
    }
}

/// Returns whether both cells have a verdict, and on the same revision.
fn are_comparable(from: &Cell, to: &Cell) -> bool {
    from.revision == to.revision
        && from.standing() != Standing::Unknown
        && to.standing() != Standing::Unknown
}

/// Returns whether a good case is now bad. As with faults, a rare flake counts as good if it cannot
/// explain the later failures.
fn has_broken(from: &Cell, to: &Cell) -> bool {
    let was_good_enough = from.is_rare_flake() && to.fails_too_often_for_flake(from);
    let was_good = from.standing().is_good() || was_good_enough;
    was_good && to.standing().is_bad()
}

/// One case in the comparison of two stacks. A side is `None` if the case has not run there.
pub struct Change<'a> {
    pub case: &'a CaseId,
    pub kind: ChangeKind,
    pub from: Option<&'a Cell>,
    pub to: Option<&'a Cell>,
}

impl<'a> Change<'a> {
    fn between(case: &'a CaseId, from: Option<&'a Cell>, to: Option<&'a Cell>) -> Option<Self> {
        Some(Self {
            case,
            kind: ChangeKind::between(from, to)?,
            from,
            to,
        })
    }

    pub fn sides(&self) -> [Option<&'a Cell>; 2] {
        [self.from, self.to]
    }
}

/// Returns the cases that there is something to report about, sorted by kind of change and by case.
pub fn compare<'a>(from: &'a Column, to: &'a Column) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    for after in to.latest_cells() {
        let case = &after.case;
        let before = from
            .cell_of_revision(case, &after.revision)
            .or(from.latest_cell(case));
        changes.extend(Change::between(case, before, Some(after)));
    }
    for before in from.latest_cells() {
        if to.latest_cell(&before.case).is_none() {
            changes.extend(Change::between(&before.case, Some(before), None));
        }
    }

    changes.sort_by_key(|change| (change.kind, change.case));
    changes
}
