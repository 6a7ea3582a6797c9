//! Answers "can I upgrade?" for one move, on the overview and on the advice page.

use itertools::Itertools;

use crate::{
    analysis::{
        History, Lineage, LineageColumn,
        queries::{
            advice,
            compare::{ChangeKind, Comparison, MoveVerdict},
        },
    },
    corpus::{CaseOrigin, CaseQuestion},
    model::CaseId,
};

const MAX_CASES_LISTED: usize = 6;

/// What a move between two stacks of one lineage does.
pub struct MoveAnswer<'a> {
    pub from: LineageColumn<'a>,
    pub to: LineageColumn<'a>,
    verdict: MoveVerdict,
    pub summary: String,
    /// These are the first changes that matter. The user's own applications come first.
    pub cases: Vec<ListedChange>,
    pub unlisted_count: usize,
}

pub struct ListedChange {
    pub case: CaseId,
    kind: ChangeKind,
    origin: CaseOrigin,
}

impl<'a> MoveAnswer<'a> {
    pub fn new(
        history: &History,
        from: LineageColumn<'a>,
        to: LineageColumn<'a>,
        cases: &[CaseId],
    ) -> Self {
        let comparison = Comparison::new(from, to, cases);
        let changes = comparison.changes.iter().map(|change| ListedChange {
            case: change.case.clone(),
            kind: change.kind,
            origin: CaseOrigin::of(history, change.case),
        });
        let mut cases = changes.filter(ListedChange::matters).collect_vec();
        cases.sort_by_key(|change| change.origin);
        let unlisted_count = cases.len().saturating_sub(MAX_CASES_LISTED);
        cases.truncate(MAX_CASES_LISTED);

        Self {
            from,
            to,
            verdict: comparison.verdict(),
            summary: comparison.summary(),
            cases,
            unlisted_count,
        }
    }

    fn of_all_cases(history: &History, from: LineageColumn<'a>, to: LineageColumn<'a>) -> Self {
        let asked = CaseQuestion::default().cases(history, &[to.lineage]);
        Self::new(history, from, to, &asked.cases)
    }

    pub fn verdict_words(&self) -> &'static str {
        match self.verdict {
            MoveVerdict::Breaks => "It breaks what worked",
            MoveVerdict::Unproven => "Not proven",
            MoveVerdict::BreaksNothing => "It breaks nothing that was run",
        }
    }

    /// Returns the CSS class of the status whose colour the verdict borrows.
    pub fn verdict_class(&self) -> &'static str {
        match self.verdict {
            MoveVerdict::Breaks => "fail",
            MoveVerdict::Unproven => "skip",
            MoveVerdict::BreaksNothing => "pass",
        }
    }
}

impl ListedChange {
    /// Of an own application, it also matters that nothing is known, or that it still fails.
    fn matters(&self) -> bool {
        self.kind.is_change() || self.is_own_application()
    }

    pub fn is_own_application(&self) -> bool {
        self.origin == CaseOrigin::OwnApplication
    }

    pub fn words(&self) -> &'static str {
        match self.kind {
            ChangeKind::Broke => "breaks",
            ChangeKind::Worse => "gets worse",
            ChangeKind::Fixed => "fixed",
            ChangeKind::StillFailing => "still fails",
            ChangeKind::Flaky => "flaky",
            ChangeKind::NotComparable => "not run on both",
        }
    }

    pub fn tag_class(&self) -> &'static str {
        match self.kind {
            ChangeKind::Broke | ChangeKind::Worse => "bad",
            ChangeKind::Fixed => "good",
            ChangeKind::StillFailing | ChangeKind::Flaky | ChangeKind::NotComparable => "warn",
        }
    }
}

/// What is known of upgrading one of the user's own devices.
pub struct DeviceUpgrade<'a> {
    pub lineage: &'a Lineage,
    /// This is the move to the newest version, if the device has run more than one.
    pub own_move: Option<MoveAnswer<'a>>,
    /// This is the move from the device's newest version to a still newer one of the reference.
    pub reference_move: Option<MoveAnswer<'a>>,
}

impl<'a> DeviceUpgrade<'a> {
    pub fn new(history: &'a History, lineage: &'a Lineage) -> Self {
        let from = lineage.stack(advice::starting_point(lineage));
        let newest = lineage.stack(lineage.newest_column());
        let has_moved = from.column.no != newest.column.no;
        Self {
            lineage,
            own_move: has_moved.then(|| MoveAnswer::of_all_cases(history, from, newest)),
            reference_move: reference_move(history, newest),
        }
    }
}

fn reference_move<'a>(history: &'a History, own: LineageColumn) -> Option<MoveAnswer<'a>> {
    let has_same_driver = |stack: &LineageColumn| {
        stack.lineage.family() == own.lineage.family()
            && stack.column.version_label() == own.column.version_label()
    };
    let has_newer_version = |stack: &LineageColumn| {
        stack.lineage.newest_column().version_label() != stack.column.version_label()
    };
    let mut references = history
        .lineage_columns()
        .filter(|stack| stack.column.is_reference);
    let from = references.find(|stack| has_same_driver(stack) && has_newer_version(stack))?;
    let to = from.lineage.stack(from.lineage.newest_column());
    Some(MoveAnswer::of_all_cases(history, from, to))
}
