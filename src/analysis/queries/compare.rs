//! What moving from one stack to another breaks and fixes.

use serde::Serialize;
use strum::{Display, VariantArray};

use crate::{
    analysis::{Cell, Column, Standing},
    model::{CaseId, Status},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum ChangeKind {
    Broke,
    /// From `fail` to `hang` or `crash`.
    Worse,
    Fixed,
    #[strum(serialize = "still failing")]
    StillFailing,
    Flaky,
    /// It fails on one side, and the other has no verdict on that revision.
    #[strum(serialize = "not comparable")]
    NotComparable,
}

impl ChangeKind {
    pub fn is_change(self) -> bool {
        self <= Self::Fixed
    }

    /// `None` where there is nothing to tell.
    pub fn between(from: Option<&Cell>, to: Option<&Cell>) -> Option<Self> {
        let [from, to] =
            [from, to].map(|cell| cell.filter(|it| it.standing() != Standing::Unknown));
        let Some((from, to)) = from
            .zip(to)
            .filter(|(from, to)| from.revision == to.revision)
        else {
            let fails = [from, to]
                .iter()
                .flatten()
                .any(|cell| cell.standing().is_bad());
            return fails.then_some(Self::NotComparable);
        };
        let (before, after) = (from.standing(), to.standing());
        let was_good = before.is_good() || from.is_rare_flake() && to.outweighs(from);
        let statuses = (from.shown().status, to.shown().status);
        Some(match statuses {
            _ if was_good && after.is_bad() => Self::Broke,
            _ if before == Standing::Flaky || after == Standing::Flaky => Self::Flaky,
            (Status::Pass, _) => return None,
            (_, Status::Pass) => Self::Fixed,
            (Status::Fail, Status::Hang | Status::Crash) => Self::Worse,
            _ => Self::StillFailing,
        })
    }
}

pub struct Change<'a> {
    pub case: &'a CaseId,
    pub shift: ChangeKind,
    pub from: Option<&'a Cell>,
    pub to: Option<&'a Cell>,
}

impl<'a> Change<'a> {
    pub fn sides(&self) -> [Option<&'a Cell>; 2] {
        [self.from, self.to]
    }
}

/// By kind of change, then by case.
pub fn compare<'a>(from: &'a Column, to: &'a Column) -> Vec<Change<'a>> {
    let kept = to.current().map(|cell| {
        let earlier = from
            .cell_of(&cell.case, &cell.revision)
            .or(from.cell(&cell.case));
        (&cell.case, earlier, Some(cell))
    });
    let dropped = from.current().filter(|cell| to.cell(&cell.case).is_none());
    let mut changes: Vec<_> = kept
        .chain(dropped.map(|cell| (&cell.case, Some(cell), None)))
        .filter_map(|(case, from, to)| {
            Some(Change {
                case,
                shift: ChangeKind::between(from, to)?,
                from,
                to,
            })
        })
        .collect();
    changes.sort_by_key(|change| (change.shift, change.case));
    changes
}
