//! Which recorded versions are safe for the cases that a user cares about.

use serde::Serialize;
use strum::Display;

use crate::{
    analysis::{Column, Lineage, Release, Standing},
    model::{CaseId, StackNo, Status},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Safety {
    Safe,
    /// Nothing fails, but some cases have no verdict there.
    Unproven,
    Unsafe,
}

#[derive(Serialize)]
pub struct Advice<'a> {
    #[serde(skip)]
    pub column: &'a Column,
    pub stack: StackNo,
    #[serde(flatten)]
    pub release: Release<'a>,
    pub safety: Safety,
    pub passing: usize,
    /// Also those that fail now and then.
    pub failing: Vec<&'a CaseId>,
    pub untested: Vec<&'a CaseId>,
}

/// In version order. A case that the device skips on every version is left out.
pub fn advise(lineage: &Lineage, cares: impl Fn(&CaseId) -> bool) -> Vec<Advice<'_>> {
    let cases = lineage.revisions.iter().filter(|(case, revision)| {
        let mut cells = lineage
            .columns
            .iter()
            .filter_map(|column| column.cell_of(case, revision));
        cares(case) && cells.any(|cell| cell.shown().status != Status::Skip)
    });
    let cases: Vec<_> = cases.collect();
    let advice = lineage.columns.iter().map(|column| {
        let (mut passing, mut failing, mut untested) = (0, Vec::new(), Vec::new());
        for &(case, revision) in &cases {
            match column
                .cell_of(case, revision)
                .map_or(Standing::Unknown, |cell| cell.standing())
            {
                Standing::Unknown => untested.push(case),
                standing if standing.is_good() => passing += 1,
                _ => failing.push(case),
            }
        }
        let safety = match (failing.is_empty(), untested.is_empty() && passing > 0) {
            (false, _) => Safety::Unsafe,
            (true, false) => Safety::Unproven,
            (true, true) => Safety::Safe,
        };
        let (stack, release) = (column.no, Release::of(column));
        Advice {
            column,
            stack,
            release,
            safety,
            passing,
            failing,
            untested,
        }
    });
    advice.collect()
}
