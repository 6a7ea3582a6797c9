//! The marks and device rules that people have added to a history, as run documents carry them.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{CaseId, RunId, is_default, limits};

/// What people have noted on a case's fault, on the stack of the run that carries the mark.
///
/// A blank mark records that an earlier one was removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseMark {
    pub case: CaseId,
    /// `run --fail-on` leaves out a fault that is known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub known: bool,
    /// The ticket is the vendor's number for the fault, or a URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The vendor has promised a fix in this version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub promised: Option<String>,
    /// If a case has two marks on one stack, the one that was updated later holds.
    pub updated: DateTime<Utc>,
}

impl CaseMark {
    /// Fails with the reason if the mark cannot be stored.
    pub fn validate(&self) -> Result<(), String> {
        limits::check_name("case", self.case.as_str())?;

        let texts = [&self.ticket, &self.note, &self.promised];
        for text in texts.into_iter().flatten() {
            if text.len() > limits::MESSAGE {
                let limit = limits::describe_size(limits::MESSAGE);
                return Err(format!(
                    "a ticket, a note or a version may be at most {limit}"
                ));
            }
        }
        Ok(())
    }
}

/// A merge or a split of devices.
///
/// It names each stack by one of its runs, because a stack's number holds in one database only.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunDeviceRule {
    /// The rule is about the device of this run.
    pub run: RunId,
    /// The device is merged with the device of this run. `None` makes the rule a split.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<RunId>,
}
