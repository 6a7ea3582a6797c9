//! Says what moving from one stack to another breaks and fixes.
//!
//! It compares the cells that the matrix shows. So what breaks one way is fixed the other way.

use serde::Serialize;
use strum::{Display, VariantArray};

use crate::{
    analysis::{Cell, LineageColumn, StackNames, StackStep, Standing},
    model::{CaseId, Status},
    text,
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
    /// A side has no verdict, or the two have run different revisions.
    #[strum(serialize = "not comparable")]
    NotComparable,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Newer,
    Older,
    OtherLineage,
}

impl ChangeKind {
    /// Returns whether the verdict is known to have changed.
    pub fn is_change(self) -> bool {
        matches!(self, Self::Broke | Self::Worse | Self::Fixed)
    }

    /// Compares the cells of one case. Returns `None` if the case passes on both sides, or if the
    /// device cannot run it.
    pub fn between(from: Option<&Cell>, to: Option<&Cell>, direction: Direction) -> Option<Self> {
        if let (Some(from), Some(to)) = (from, to)
            && from.revision == to.revision
            && has_verdict(from)
            && has_verdict(to)
        {
            return Self::between_verdicts(from, to, direction);
        }

        let cells = || [from, to].into_iter().flatten();
        let is_skipped = |cell: &Cell| cell.shown_result().status == Status::Skip;
        if cells().any(is_skipped) && !cells().any(has_verdict) {
            None
        } else {
            Some(Self::NotComparable)
        }
    }

    fn between_verdicts(from: &Cell, to: &Cell, direction: Direction) -> Option<Self> {
        let was_good = from.standing().is_good()
            || (direction == Direction::Newer && is_last_good_of(from, to));
        let is_good =
            to.standing().is_good() || (direction == Direction::Older && is_last_good_of(to, from));
        let was_bad = from.standing().is_bad();
        let is_bad = to.standing().is_bad();

        if was_good && is_good {
            None
        } else if was_good && is_bad {
            Some(Self::Broke)
        } else if was_bad && is_good {
            Some(Self::Fixed)
        } else if !was_bad || !is_bad {
            Some(Self::Flaky)
        } else {
            match (from.shown_result().status, to.shown_result().status) {
                (Status::Fail, Status::Hang | Status::Crash) => Some(Self::Worse),
                _ => Some(Self::StillFailing),
            }
        }
    }
}

fn has_verdict(cell: &Cell) -> bool {
    cell.standing() != Standing::Unknown
}

/// As with faults, a rare flake counts as good if it cannot explain a later version's failures.
fn is_last_good_of(older: &Cell, newer: &Cell) -> bool {
    older.is_rare_flake() && newer.standing().is_bad() && newer.fails_too_often_for_flake(older)
}

/// One case in the comparison of two stacks. A side is `None` if the case has not run there.
pub struct Change<'a> {
    pub case: &'a CaseId,
    pub kind: ChangeKind,
    pub from: Option<&'a Cell>,
    pub to: Option<&'a Cell>,
}

/// The short answer to whether one can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveVerdict {
    Breaks,
    /// Nothing is known to break, but some case has no steady verdict on both sides.
    Unproven,
    BreaksNothing,
}

pub struct Comparison<'a> {
    pub from: LineageColumn<'a>,
    pub to: LineageColumn<'a>,
    /// These are sorted by kind. Those of one kind are in the order of the cases that were given.
    pub changes: Vec<Change<'a>>,
    /// This many cases have a verdict on both sides.
    pub compared_count: usize,
}

impl<'a> Comparison<'a> {
    pub fn new(from: LineageColumn<'a>, to: LineageColumn<'a>, cases: &'a [CaseId]) -> Self {
        let direction = match to.lineage.position(from.column.no) {
            None => Direction::OtherLineage,
            start if start <= to.lineage.position(to.column.no) => Direction::Newer,
            Some(_) => Direction::Older,
        };

        let mut changes = Vec::new();
        let mut compared_count = 0;
        for case in cases {
            let before = from.lineage.current_cell(from.column, case);
            let after = to.lineage.current_cell(to.column, case);
            let kind = ChangeKind::between(before, after, direction);
            if kind != Some(ChangeKind::NotComparable) && after.is_some_and(has_verdict) {
                compared_count += 1;
            }
            changes.extend(kind.map(|kind| Change {
                case,
                kind,
                from: before,
                to: after,
            }));
        }
        changes.sort_by_key(|change| change.kind);

        Self {
            from,
            to,
            changes,
            compared_count,
        }
    }

    pub fn step(&self) -> StackStep<'a> {
        StackStep {
            from: self.from.column,
            to: self.to.column,
        }
    }

    pub fn names(&self) -> StackNames {
        StackNames::among([self.from, self.to])
    }

    pub fn of_kind(&self, kind: ChangeKind) -> &[Change<'a>] {
        let start = self.changes.partition_point(|change| change.kind < kind);
        let end = self.changes.partition_point(|change| change.kind <= kind);
        &self.changes[start..end]
    }

    pub fn cases(&self, kind: ChangeKind) -> Vec<&'a CaseId> {
        self.of_kind(kind)
            .iter()
            .map(|change| change.case)
            .collect()
    }

    pub fn count(&self, kind: ChangeKind) -> usize {
        self.of_kind(kind).len()
    }

    pub fn verdict(&self) -> MoveVerdict {
        let undecided_count = self.count(ChangeKind::Flaky) + self.count(ChangeKind::NotComparable);
        if self.count(ChangeKind::Broke) + self.count(ChangeKind::Worse) > 0 {
            MoveVerdict::Breaks
        } else if undecided_count > 0 || self.compared_count == 0 {
            MoveVerdict::Unproven
        } else {
            MoveVerdict::BreaksNothing
        }
    }

    /// Returns whole sentences on what the move does, and on what is not known of it.
    pub fn summary(&self) -> String {
        if self.compared_count == 0 {
            return "Nothing is known of this move, since none of these cases has a verdict on both \
                    sides."
                .to_owned();
        }
        let mut summary = format!(
            "Of {} with a verdict on both sides, this move breaks {} and fixes {}.",
            text::count(self.compared_count, "case"),
            self.count(ChangeKind::Broke),
            self.count(ChangeKind::Fixed)
        );
        for (kind, words) in [
            (ChangeKind::Worse, "A failure becomes a hang or a crash in"),
            (ChangeKind::Flaky, "Flakes leave open"),
            (ChangeKind::NotComparable, "Not run or skipped on a side:"),
        ] {
            if self.count(kind) > 0 {
                summary += &format!(" {words} {}.", text::count(self.count(kind), "case"));
            }
        }
        summary
    }
}
