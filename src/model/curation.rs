//! What people have added to a history, as it travels in run documents.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{CaseId, RunId, is_default, limits};

/// The mark of a case on the stack of the run that carries it. One that says nothing records that
/// a mark was removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseMark {
    pub case: CaseId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub known: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub promised: Option<String>,
    /// Of two marks of one case on one stack, the later one holds.
    pub updated: DateTime<Utc>,
}

impl CaseMark {
    /// Why the mark cannot be stored, if it cannot.
    pub fn check(&self) -> Result<(), String> {
        limits::check_name("case", self.case.as_str())?;
        let mut texts = [&self.ticket, &self.note, &self.promised]
            .into_iter()
            .flatten();
        if texts.any(|text| text.len() > limits::LINE) {
            let limit = limits::describe(limits::LINE);
            return Err(format!(
                "a ticket, a note or a version may be at most {limit}"
            ));
        }
        Ok(())
    }
}

/// A merge or a split of devices. It names a stack by one of its runs, since a stack's number
/// holds in one database only.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunDeviceRule {
    pub run: RunId,
    /// A run on the device to merge with. Without one, the rule is a split.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<RunId>,
}
