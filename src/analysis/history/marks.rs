//! Holds what people note on a fault, and says what has become of a promised fix.

use std::fmt;

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::{lineage::Lineage, promised_version::PromisedVersion};
use crate::{analysis::Fault, model::StackNo};

/// What someone has noted on a fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mark {
    /// A mark is attached to a stack on which the fault was seen, because the bounds of the fault
    /// move as versions arrive.
    #[serde(skip)]
    pub stack: StackNo,
    /// `run --fail-on` leaves out a fault that is known.
    pub known: bool,
    /// This is the vendor's number for the fault, or a URL.
    pub ticket: Option<String>,
    pub note: Option<String>,
    /// Names the version that is to bring the fix: a driver's version or name, or `SDK 2.1`.
    pub promised: Option<String>,
    pub updated: DateTime<Utc>,
}

impl Mark {
    pub fn blank(stack: StackNo, updated: DateTime<Utc>) -> Self {
        Self {
            stack,
            known: false,
            ticket: None,
            note: None,
            promised: None,
            updated,
        }
    }

    pub fn is_blank(&self) -> bool {
        *self == Self::blank(self.stack, self.updated)
    }

    /// Trims a text that was typed for one of the fields. An empty text clears the field.
    pub fn clean_field(text: &str) -> Option<String> {
        match text.trim() {
            "" => None,
            trimmed => Some(trimmed.to_owned()),
        }
    }

    /// Returns the whole mark on one line, as in `known; ticket 1234; promised for 10.4`.
    pub fn summary(&self, lineage: &Lineage, fault: &Fault) -> String {
        let mut parts = Vec::new();
        if self.known {
            parts.push("known".to_owned());
        }
        if let Some(ticket) = &self.ticket {
            parts.push(format!("ticket {ticket}"));
        }
        if let Some(note) = &self.note {
            parts.push(note.clone());
        }
        parts.push(self.promise_state(lineage, fault).to_string());
        parts.join("; ")
    }

    /// Returns a line such as `ticket 1234: seen fixed in 10.4`, once a later version has fixed the
    /// fault or broken the promise.
    pub fn fix_update(&self, lineage: &Lineage, fault: &Fault) -> Option<String> {
        let state = self.promise_state(lineage, fault);
        if matches!(state, PromiseState::Waiting | PromiseState::Promised(_)) {
            return None;
        }
        Some(match &self.ticket {
            Some(ticket) => format!("ticket {ticket}: {state}"),
            None => state.to_string(),
        })
    }

    /// Says why a failure of the promised version would go unnoticed, if it would.
    pub fn promise_warning(&self, fault: &Fault) -> Option<String> {
        let promised = self.promised.as_ref()?;
        let column = &fault.last_bad().column;
        if PromisedVersion::new(promised).has_order_with(column) {
            return None;
        }
        let example = column.version_label();
        Some(format!(
            "`{promised}` cannot be compared with versions such as {example}, so clmatrix will \
             notice a fix, but not a broken promise"
        ))
    }

    /// Says what has become of the fix that the mark waits for.
    pub fn promise_state(&self, lineage: &Lineage, fault: &Fault) -> PromiseState {
        if let Some(fixed) = &fault.fixed_in {
            return PromiseState::SeenFixed(lineage.column_label(&fixed.column));
        }
        let Some(promised) = &self.promised else {
            return PromiseState::Waiting;
        };

        let version = PromisedVersion::new(promised);
        let mut bad_columns = fault.bad.iter().map(|bad| &bad.column);
        match bad_columns.rfind(|column| version.is_reached_by(column)) {
            Some(column) => PromiseState::StillFailing(lineage.column_label(column)),
            None => PromiseState::Promised(promised.clone()),
        }
    }
}

/// What has become of the fix for a marked fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PromiseState {
    /// The fault is open, and no fix is promised.
    Waiting,
    /// A fix is promised for this version, which has not been seen to fail.
    Promised(String),
    /// The column with this label has the promised version or a later one, and fails.
    StillFailing(String),
    /// The fault is fixed in the column with this label.
    SeenFixed(String),
}

impl fmt::Display for PromiseState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Waiting => write!(f, "not fixed yet"),
            Self::Promised(version) => write!(f, "promised for {version}"),
            Self::StillFailing(label) => write!(f, "promised, and still failing in {label}"),
            Self::SeenFixed(label) => write!(f, "seen fixed in {label}"),
        }
    }
}
