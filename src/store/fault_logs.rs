//! Reads the logs behind a history's faults, for `explain` and for the dashboard's search.
//!
//! The work follows the number of faults, not of runs, so the logs need no index.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Result, Store};
use crate::{
    analysis::{
        Fault, History,
        explain::{Knowledge, KnownFault},
        queries::case_search,
    },
    model::{CaseId, Outcome, Workaround},
};

/// Of a fault's versions, the first and this many of the last are read.
const MAX_LATER_VERSIONS: usize = 12;

impl Store {
    /// Gathers what `explain` needs to know of the faults of current revisions.
    pub fn knowledge(&self, history: History) -> Result<Knowledge> {
        let mut faults = Vec::new();
        for lineage in &history.lineages {
            for fault in lineage.faults.iter().filter(|fault| !fault.is_outdated) {
                let failures = self.failures_of(fault)?;
                let workarounds = self.workarounds_of(fault)?;
                faults.push(KnownFault::new(
                    &history,
                    lineage,
                    fault,
                    &failures,
                    workarounds,
                ));
            }
        }
        Ok(Knowledge { history, faults })
    }

    /// Returns the cases for which one failure's logs have all words of the search.
    pub fn search_logs(&self, history: &History, search: &str) -> Result<HashSet<CaseId>> {
        let mut cases = HashSet::new();
        for (_, fault) in history.faults() {
            let has_words = |failure: &Outcome| {
                let logs = failure.logs().map(|(_, log)| log).join("\n");
                case_search::has_all_words(&logs, search)
            };
            if !cases.contains(fault.case()) && self.failures_of(fault)?.iter().any(has_words) {
                cases.insert(fault.case().clone());
            }
        }
        Ok(cases)
    }

    /// Returns the last failure on each of the fault's versions.
    pub fn failures_of(&self, fault: &Fault) -> Result<Vec<Outcome>> {
        let later_versions = fault.bad[1..].iter().tail(MAX_LATER_VERSIONS);
        let mut failures = Vec::new();
        for bad in [fault.first_bad()].into_iter().chain(later_versions) {
            if let Some(failure) = bad.cell().last_failure {
                let result = self.result(failure.run, fault.case())?;
                failures.extend(result.map(|result| result.outcome));
            }
        }
        Ok(failures)
    }

    fn workarounds_of(&self, fault: &Fault) -> Result<Vec<Workaround>> {
        let mut by_stack = self.workarounds(fault.case(), fault.revision())?;
        let found = fault
            .bad
            .iter()
            .filter_map(|bad| by_stack.remove(&bad.column.no));
        Ok(found
            .flatten()
            .unique_by(Workaround::describe_change)
            .collect())
    }
}
