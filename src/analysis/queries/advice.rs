//! Says what moving to each recorded version would do, and which versions are safe.

use itertools::Itertools;
use serde::Serialize;
use strum::Display;

use super::{
    compare::{ChangeKind, Comparison},
    json_entries::StackVersions,
};
use crate::{
    analysis::{Cell, Column, Lineage, LineageColumn, Standing},
    model::{CaseId, StackNo, Status},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Safety {
    /// Every case passes, and there is at least one.
    Safe,
    /// No case fails, but some have no verdict.
    Unproven,
    /// A case fails or is flaky.
    Unsafe,
}

/// How the chosen cases stand on one stack. Programs rely on these fields.
#[derive(Serialize)]
pub struct Advice<'a> {
    #[serde(skip)]
    pub column: &'a Column,
    pub stack: StackNo,
    #[serde(flatten)]
    pub release: StackVersions<'a>,
    pub safety: Safety,
    pub passing: usize,
    /// Flaky cases count as failing.
    pub failing: Vec<&'a CaseId>,
    pub untested: Vec<&'a CaseId>,
    /// The fields from here on are about the move from this stack.
    pub from: StackNo,
    pub breaks: Vec<&'a CaseId>,
    pub fixes: Vec<&'a CaseId>,
    /// This many cases have a verdict on both sides.
    #[serde(rename = "compared")]
    pub compared_count: usize,
    pub reference: bool,
}

/// Returns the stack that advice starts from, unless the user names one.
pub fn starting_point(lineage: &Lineage) -> &Column {
    let newest = lineage.newest_column();
    let on_its_platform =
        with_older_driver(lineage, newest).or_else(|| stack_before(lineage, newest));
    let mut columns = lineage.columns.iter().map(AsRef::<Column>::as_ref);
    let elsewhere = || columns.rfind(|column| !column.same_driver(newest));
    on_its_platform.or_else(elsewhere).unwrap_or(newest)
}

/// Returns the newest stack on the platform of `from`, unless only another has a newer driver.
pub fn destination<'a>(lineage: &'a Lineage, from: &Column) -> &'a Column {
    let newest = lineage.newest_column();
    if newest.same_platform(from) {
        return newest;
    }
    let last_on_its_platform = lineage
        .columns
        .iter()
        .rfind(|column| column.same_platform(from));
    last_on_its_platform
        .filter(|column| column.same_driver(newest))
        .unwrap_or(newest)
}

/// Returns the stacks from which someone may be moving to the newest driver, the likeliest first.
///
/// Each platform has its own, and the last step may have changed only the SDK or the OS.
pub fn all_starting_points(lineage: &Lineage) -> Vec<&Column> {
    let newest = lineage.newest_column();
    let with_newest_driver = lineage
        .columns
        .iter()
        .filter(|column| column.same_driver(newest));
    let mut starts = vec![starting_point(lineage)];
    for column in with_newest_driver {
        let end = destination(lineage, column);
        starts.extend(with_older_driver(lineage, end));
        starts.extend(stack_before(lineage, end));
    }
    starts.retain(|start| start.no != destination(lineage, start).no);
    starts.into_iter().unique_by(|start| start.no).collect()
}

/// Of the platform's stacks with another driver, this is the one that ran last if that is still in
/// use, and else the newest.
fn with_older_driver<'a>(lineage: &'a Lineage, end: &Column) -> Option<&'a Column> {
    let on_platform = || {
        lineage
            .columns
            .iter()
            .filter(|column| column.same_platform(end))
    };
    let last_run = on_platform().max_by_key(|column| column.last_seen);
    let start = on_platform()
        .chain(last_run)
        .rfind(|column| !column.same_driver(end))?;
    Some(start)
}

fn stack_before<'a>(lineage: &'a Lineage, end: &Column) -> Option<&'a Column> {
    let earlier = &lineage.columns[..lineage.position(end.no)?];
    let start = earlier
        .iter()
        .rfind(|column| column.same_platform(end) && !column.is_variant_of(end))?;
    Some(start)
}

/// Returns the advice for each stack of the lineage, in version order. Only the current revision
/// of a case counts, and a case that the device skips on every version is left out.
pub fn advise<'a>(lineage: &'a Lineage, from: &'a Column, cases: &'a [CaseId]) -> Vec<Advice<'a>> {
    let can_run = |case: &&CaseId| !is_always_skipped(lineage, case);
    let runnable_cases = Vec::from_iter(cases.iter().filter(can_run));

    let advice_for = |column| {
        let comparison = Comparison::new(lineage.stack(from), lineage.stack(column), cases);
        Advice::new(&comparison, &runnable_cases)
    };
    lineage
        .columns
        .iter()
        .map(AsRef::as_ref)
        .map(advice_for)
        .collect()
}

fn is_always_skipped(lineage: &Lineage, case: &CaseId) -> bool {
    let Some(revision) = lineage.current_revisions.get(case) else {
        return false;
    };
    lineage
        .columns
        .iter()
        .filter_map(|column| column.cell_of_revision(case, revision))
        .all(|cell| cell.shown_result().status == Status::Skip)
}

impl<'a> Advice<'a> {
    fn new(comparison: &Comparison<'a>, cases: &[&'a CaseId]) -> Self {
        let LineageColumn { lineage, column } = comparison.to;
        let mut passing = 0;
        let mut failing = Vec::new();
        let mut untested = Vec::new();
        for &case in cases {
            let cell = lineage.current_cell(column, case);
            match cell
                .filter(|cell| !lineage.is_outdated(cell))
                .map(Cell::standing)
            {
                None | Some(Standing::Unknown) => untested.push(case),
                Some(Standing::Good | Standing::TurnedGood) => passing += 1,
                Some(Standing::Bad | Standing::TurnedBad | Standing::Flaky) => failing.push(case),
            }
        }

        let safety = if !failing.is_empty() {
            Safety::Unsafe
        } else if untested.is_empty() && passing > 0 {
            Safety::Safe
        } else {
            Safety::Unproven
        };

        Self {
            column,
            stack: column.no,
            release: StackVersions::of(column),
            safety,
            passing,
            failing,
            untested,
            from: comparison.from.column.no,
            breaks: comparison.cases(ChangeKind::Broke),
            fixes: comparison.cases(ChangeKind::Fixed),
            compared_count: comparison.compared_count,
            reference: column.is_reference,
        }
    }
}
