//! Says which recorded versions are safe for the cases that a user cares about.

use serde::Serialize;
use strum::Display;

use super::json_entries::StackVersions;
use crate::{
    analysis::{Cell, Column, Lineage, Standing},
    model::{CaseId, Revision, StackNo, Status},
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
}

/// Returns the advice for each stack of the lineage, in version order. Only the current revision
/// of a case counts, and a case that the device skips on every version is left out.
pub fn advise(lineage: &Lineage, is_chosen: impl Fn(&CaseId) -> bool) -> Vec<Advice<'_>> {
    let cases: Vec<_> = lineage
        .current_revisions
        .iter()
        .filter(|(case, revision)| is_chosen(case) && !is_always_skipped(lineage, case, revision))
        .collect();

    let columns = lineage.columns.iter();
    columns.map(|column| Advice::new(column, &cases)).collect()
}

fn is_always_skipped(lineage: &Lineage, case: &CaseId, revision: &Revision) -> bool {
    lineage
        .columns
        .iter()
        .filter_map(|column| column.cell_of_revision(case, revision))
        .all(|cell| cell.shown_result().status == Status::Skip)
}

impl<'a> Advice<'a> {
    fn new(column: &'a Column, cases: &[(&'a CaseId, &Revision)]) -> Self {
        let mut passing = 0;
        let mut failing = Vec::new();
        let mut untested = Vec::new();
        for &(case, revision) in cases {
            match column.cell_of_revision(case, revision).map(Cell::standing) {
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
        }
    }
}
