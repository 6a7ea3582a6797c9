//! Lists the cases that advice or a comparison is about, whether or not they have run.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{
    builtin::{builtin_sources, is_builtin_id},
    select::{CaseGlob, is_selected},
};
use crate::{
    analysis::{History, Lineage},
    model::{APPLICATION_TAG, CaseId, CaseInfo},
};

/// Whose a case is. What matters most to a user comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseOrigin {
    OwnApplication,
    OwnCase,
    Builtin,
}

impl CaseOrigin {
    pub fn of(history: &History, case: &CaseId) -> Self {
        if is_builtin_id(case) {
            Self::Builtin
        } else if !history.has_tag(case, APPLICATION_TAG) {
            Self::OwnCase
        } else if has_own_results(history, case) {
            Self::OwnApplication
        } else {
            Self::Builtin
        }
    }
}

/// The reference results have applications too.
fn has_own_results(history: &History, case: &CaseId) -> bool {
    let mut own_lineages = history
        .lineages
        .iter()
        .filter(|lineage| !lineage.key.is_reference);
    own_lineages.any(|lineage| lineage.current_revisions.contains_key(case))
}

/// The globs and tags with which a user asks about cases. The default asks about all that have run.
#[derive(Default)]
pub struct CaseQuestion {
    pub globs: Vec<CaseGlob>,
    pub tags: Vec<String>,
}

pub struct AskedCases {
    /// These are sorted by their origin, and then by id.
    pub cases: Vec<CaseId>,
    /// This names the globs and tags that match no case, or says that no case matches them all.
    pub mismatch: Option<String>,
}

impl CaseQuestion {
    /// Without globs and tags, these are the cases that have run in the lineages. With them, a case
    /// also counts if it has run only elsewhere, or is in a corpus of which others have run here.
    pub fn cases(&self, history: &History, lineages: &[&Lineage]) -> AskedCases {
        let mut cases = BTreeSet::new();
        let mut mismatch = None;
        if self.globs.is_empty() && self.tags.is_empty() {
            cases.extend(
                lineages
                    .iter()
                    .flat_map(|lineage| lineage.current_revisions.keys()),
            );
        } else {
            let known_cases = known_cases(history, lineages);
            let selected = known_cases.iter().filter(|case| {
                is_selected(&self.globs, &self.tags, case.id, |tag| case.has_tag(tag))
            });
            cases.extend(selected.map(|case| case.id));
            mismatch = self.describe_mismatch(&known_cases, cases.len());
        }

        let by_origin = cases
            .into_iter()
            .sorted_by_cached_key(|case| CaseOrigin::of(history, case));
        AskedCases {
            cases: by_origin.cloned().collect(),
            mismatch,
        }
    }

    fn describe_mismatch(
        &self,
        known_cases: &[KnownCase],
        selected_count: usize,
    ) -> Option<String> {
        let mut unmatched = Vec::new();
        for glob in &self.globs {
            if !known_cases.iter().any(|case| glob.matches(case.id)) {
                unmatched.push(format!("`{glob}`"));
            }
        }
        for tag in &self.tags {
            if !known_cases.iter().any(|case| case.has_tag(tag)) {
                unmatched.push(format!("the tag `{tag}`"));
            }
        }

        if !unmatched.is_empty() {
            Some(format!("no case matches {}", unmatched.join(" or ")))
        } else if selected_count == 0 {
            Some("no case matches both the ids and the tags".to_owned())
        } else {
            None
        }
    }
}

struct KnownCase<'a> {
    id: &'a CaseId,
    info: Option<&'a CaseInfo>,
}

impl KnownCase<'_> {
    fn has_tag(&self, tag: &str) -> bool {
        self.info.is_some_and(|info| info.has_tag(tag))
    }
}

fn known_cases<'a>(history: &'a History, lineages: &[&Lineage]) -> Vec<KnownCase<'a>> {
    let recorded = history.cases_on_any_device().map(|id| KnownCase {
        id,
        info: history.catalog.cases.get(id),
    });
    let mut cases = recorded.collect_vec();
    if lineages.iter().copied().any(has_run_the_corpus) {
        cases.extend(builtin_sources().iter().map(|source| KnownCase {
            id: &source.case,
            info: Some(&source.info),
        }));
    }
    cases
}

fn has_run_the_corpus(lineage: &Lineage) -> bool {
    let revisions = &lineage.current_revisions;
    revisions.keys().any(is_builtin_id)
        && builtin_sources()
            .iter()
            .any(|source| revisions.get(&source.case) == Some(&source.revision))
}
