//! Answers "can I upgrade?" for one move, on the overview and on the advice page.

use chrono::Utc;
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

        let mut verdict = comparison.verdict();
        let mut summary = comparison.summary();
        if to.column.run_in_progress(Utc::now()).is_some() {
            verdict = verdict.min(MoveVerdict::Unproven);
            summary += " A run is still going on there.";
        }
        Self {
            from,
            to,
            verdict,
            summary,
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
    /// The own move breaks nothing that is known here, but it does in this other lineage.
    pub breaks_elsewhere: Option<MoveAnswer<'a>>,
    /// This is the move from the device's newest version to a still newer one of the reference.
    pub reference_move: Option<MoveAnswer<'a>>,
}

impl<'a> DeviceUpgrade<'a> {
    /// Returns up to `limit` of the lineages. Those whose upgrade breaks something come first, and
    /// those with only one version last.
    pub fn most_urgent(history: &'a History, lineages: &[&'a Lineage], limit: usize) -> Vec<Self> {
        let mut own_moves = Vec::new();
        for &lineage in lineages {
            own_moves.push((lineage, worst_move(history, lineage)));
        }
        own_moves.sort_by_key(|(_, own_move)| {
            let verdict = own_move.as_ref().map(|own| own.verdict);
            (verdict.is_none(), verdict)
        });
        let shown = own_moves.into_iter().take(limit);
        shown
            .map(|(lineage, own_move)| Self::new(history, lineage, own_move))
            .collect()
    }

    fn new(history: &'a History, lineage: &'a Lineage, own_move: Option<MoveAnswer<'a>>) -> Self {
        let breaks_elsewhere = match &own_move {
            Some(own) if own.verdict != MoveVerdict::Breaks => same_move_that_breaks(history, own),
            _ => None,
        };
        Self {
            lineage,
            own_move,
            breaks_elsewhere,
            reference_move: reference_move(history, lineage.stack(lineage.newest_column())),
        }
    }
}

fn worst_move<'a>(history: &History, lineage: &'a Lineage) -> Option<MoveAnswer<'a>> {
    let moves = advice::all_starting_points(lineage)
        .into_iter()
        .map(|from| {
            let to = advice::destination(lineage, from);
            MoveAnswer::of_all_cases(history, lineage.stack(from), lineage.stack(to))
        });
    moves.min_by_key(|answer| answer.verdict)
}

/// Returns the lineage's stack that has the same driver as `model`.
fn with_driver_of<'a>(lineage: &'a Lineage, model: LineageColumn) -> Option<LineageColumn<'a>> {
    if lineage.family() != model.lineage.family() {
        return None;
    }
    let driver = model.column.driver_label();
    let column = lineage
        .columns
        .iter()
        .rfind(|column| column.driver_label() == driver)?;
    Some(lineage.stack(column))
}

fn same_move_that_breaks<'a>(history: &'a History, own: &MoveAnswer) -> Option<MoveAnswer<'a>> {
    let others = history
        .lineages
        .iter()
        .filter(|other| other.no() != own.to.lineage.no());
    let mut moves = others.filter_map(|lineage| {
        let from = with_driver_of(lineage, own.from)?;
        let to = with_driver_of(lineage, own.to)?;
        Some(MoveAnswer::of_all_cases(history, from, to))
    });
    moves.find(|answer| answer.verdict == MoveVerdict::Breaks)
}

fn reference_move<'a>(history: &'a History, own: LineageColumn) -> Option<MoveAnswer<'a>> {
    let mut references = history
        .lineages
        .iter()
        .filter(|lineage| lineage.key.is_reference);
    references.find_map(|lineage| {
        let from = with_driver_of(lineage, own)?;
        let to = lineage.stack(lineage.newest_column());
        let is_newer = to.column.driver_label() != from.column.driver_label();
        is_newer.then(|| MoveAnswer::of_all_cases(history, from, to))
    })
}
