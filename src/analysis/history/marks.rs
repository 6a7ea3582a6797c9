//! What people note on a fault, and what later runs make of a vendor's promise.

use std::{cmp::Ordering, fmt};

use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::{
    analysis::{
        Column, Fault, Lineage,
        vendors::{Version, numbers},
    },
    model::StackNo,
    text::letters,
};

/// It hangs on a stack where the fault was seen, since a fault's bounds move as versions arrive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mark {
    #[serde(skip)]
    pub stack: StackNo,
    /// Left out by `run --fail-on`.
    pub known: bool,
    /// The vendor's number for it, or a URL.
    pub ticket: Option<String>,
    pub note: Option<String>,
    /// A driver version or name, or `SDK 2.1`.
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

    /// A text as typed. An empty one is none.
    pub fn field(text: &str) -> Option<String> {
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// `known; ticket 1234; promised for 10.4`
    pub fn summary(&self, lineage: &Lineage, fault: &Fault) -> String {
        let known = self.known.then(|| "known".to_owned());
        let ticket = self
            .ticket
            .as_ref()
            .map(|ticket| format!("ticket {ticket}"));
        let outlook = Some(self.outlook(lineage, fault).to_string());
        itertools::join(
            [known, ticket, self.note.clone(), outlook]
                .into_iter()
                .flatten(),
            "; ",
        )
    }

    /// `ticket 1234: seen fixed in 10.4`, where a later version has settled what was waited for.
    pub fn news(&self, lineage: &Lineage, fault: &Fault) -> Option<String> {
        let outlook = self.outlook(lineage, fault);
        let ticket = self
            .ticket
            .as_ref()
            .map(|ticket| format!("ticket {ticket}: "));
        matches!(
            outlook,
            PromiseState::SeenFixed(_) | PromiseState::StillFailing(_)
        )
        .then(|| format!("{}{outlook}", ticket.unwrap_or_default()))
    }

    pub fn is_blank(&self) -> bool {
        *self == Self::blank(self.stack, self.updated)
    }

    pub fn outlook(&self, lineage: &Lineage, fault: &Fault) -> PromiseState {
        if let Some(fixed) = &fault.fixed_in {
            return PromiseState::SeenFixed(lineage.label(&fixed.column));
        }
        let Some(promised) = &self.promised else {
            return PromiseState::Waiting;
        };
        match fault
            .bad
            .iter()
            .rfind(|bad| has_reached(&bad.column, promised))
        {
            Some(bad) => PromiseState::StillFailing(lineage.label(&bad.column)),
            None => PromiseState::Promised(promised.clone()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PromiseState {
    Waiting,
    Promised(String),
    StillFailing(String),
    SeenFixed(String),
}

impl fmt::Display for PromiseState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Waiting => write!(f, "not fixed yet"),
            Self::Promised(version) => write!(f, "promised for {version}"),
            Self::StillFailing(version) => write!(f, "promised, and still failing in {version}"),
            Self::SeenFixed(version) => write!(f, "seen fixed in {version}"),
        }
    }
}

/// Whether the stack has the promised version or a later one. In doubt it has not.
fn has_reached(column: &Column, promised: &str) -> bool {
    let said = letters(promised);
    let wanted = numbers(promised);
    let at_least = |name: &str| !wanted.is_empty() && numbers(name) >= wanted;
    if let Some(sdk) = column
        .sdk()
        .filter(|sdk| said == "sdk" || !said.is_empty() && said == letters(sdk))
    {
        return at_least(sdk);
    }
    // A bare number is of the name's scheme only if it is near it: `10.4` for Catalyst 10.3.
    let is_of = |name: &&String| match said.is_empty() {
        true => numbers(name)
            .first()
            .zip(wanted.first())
            .is_some_and(|(a, b)| a.abs_diff(*b) <= 1),
        false => said == letters(name),
    };
    if let Some(name) = column.stack.driver_name.as_ref().filter(is_of) {
        return at_least(name);
    }
    let driver = &column.identity.driver;
    let version = Version::promised(column.identity.family, promised);
    driver.to_string() == promised.trim() || driver.compare(&version).is_some_and(Ordering::is_ge)
}
