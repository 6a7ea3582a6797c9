//! Says what moving to each recorded version would do, and which versions are safe.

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
///
/// That is the stack that ran last. If it is also the newest, the move to it is what matters, so
/// the version before it is taken.
pub fn starting_point(lineage: &Lineage) -> &Column {
    let newest = lineage.newest_column();
    let is_newest = |column: &Column| column.no == newest.no || column.is_variant_of(newest);
    let last_run = lineage.columns.iter().max_by_key(|column| column.last_seen);
    let mut oldest_first = lineage.columns.iter().chain(last_run);
    oldest_first
        .rfind(|column| !is_newest(column))
        .unwrap_or(newest)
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
