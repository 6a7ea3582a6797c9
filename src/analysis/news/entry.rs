//! One entry of the log. It is stored as JSON, so no field may be renamed.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::model::{CaseId, RunNo, StackNo};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NewsKind {
    Regression,
    Fix,
    BrokenPromise,
}

/// The faults that one step between versions broke or fixed, as far as they became known together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewsEntry {
    /// This UUID never changes.
    pub id: String,
    pub kind: NewsKind,
    pub published: DateTime<Utc>,
    /// The wording last changed at this time.
    pub updated: DateTime<Utc>,
    pub is_reference: bool,
    /// The webhook has taken the entry, or is not to get it.
    #[serde(skip)]
    pub is_posted: bool,
    pub wording: Wording,
    /// This run's result for the first case shows what the entry says.
    pub run: RunNo,
    pub(super) faults: Vec<NotedFault>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    pub headline: String,
    /// These are the first few cases, and there is at least one.
    pub cases: Vec<CaseId>,
    pub case_count: usize,
    /// This is the title of the first case.
    pub title: String,
    pub lineage: String,
    /// This names the versions, and says what has become of any tickets.
    pub story: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct NotedFault {
    pub case: CaseId,
    pub bad_stacks: Vec<StackNo>,
    /// No later run had shown the event when it was last seen.
    pub newest_run: RunNo,
    pub promise: Option<String>,
    /// The history no longer shows the event.
    pub is_withdrawn: bool,
}

impl Wording {
    /// Lists up to `limit` cases as `mention` writes them, and counts the rest.
    pub fn list_cases(&self, limit: usize, mention: impl Fn(&CaseId) -> String) -> String {
        let listed = Vec::from_iter(self.cases.iter().take(limit).map(mention));
        match self.case_count - listed.len() {
            0 => listed.join(", "),
            rest => format!("{} and {rest} more", listed.join(", ")),
        }
    }
}

impl NewsEntry {
    /// Returns whether nothing is left of it, as after its runs were excluded.
    pub fn is_withdrawn(&self) -> bool {
        self.faults.iter().all(|fault| fault.is_withdrawn)
    }

    pub fn headline(&self) -> &str {
        if self.is_withdrawn() {
            "Withdrawn"
        } else {
            &self.wording.headline
        }
    }
}
