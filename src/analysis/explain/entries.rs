//! Defines how `explain --json` and the API write a fault. Programs rely on these fields.

use std::ptr;

use itertools::Itertools;
use serde::Serialize;

use super::{answer::Answer, clues::MatchedBy, knowledge::KnownFault};
use crate::{
    analysis::{ColumnCell, StackVersions},
    model::{CaseId, Status, WEAKNESS_TAG, Workaround},
};

#[derive(Serialize)]
pub struct MatchEntry<'a> {
    case: &'a CaseId,
    matched_by: MatchedBy,
    first_bad: StackVersions<'a>,
    fixed_in: Option<StackVersions<'a>>,
    workarounds: &'a [Workaround],
    why: String,
    /// The fault was seen on another version or other hardware than `clinfo` names.
    inferred: bool,
    doubt: Option<String>,
    title: &'a str,
    status: Status,
    lineage: String,
    last_good: Option<StackVersions<'a>>,
    last_bad: StackVersions<'a>,
    refs: &'a [String],
    driver_warning: Option<&'a str>,
    reference: bool,
    weakness: bool,
}

impl<'a> MatchEntry<'a> {
    fn new(known: &'a KnownFault, matched_by: MatchedBy, why: String) -> Self {
        let versions = |cell: &'a ColumnCell| StackVersions::of(&cell.column);
        let fault = &known.fault;
        Self {
            case: known.case(),
            matched_by,
            first_bad: versions(fault.first_bad()),
            fixed_in: fault.fixed_in.as_ref().map(versions),
            workarounds: &known.workarounds,
            why,
            inferred: false,
            doubt: None,
            title: &known.info.title,
            status: fault.status(),
            lineage: known.lineage.name(),
            last_good: fault.last_good.as_ref().map(versions),
            last_bad: versions(fault.last_bad()),
            refs: &known.info.refs,
            driver_warning: known.driver_warning.as_deref(),
            reference: known.lineage.key.is_reference,
            weakness: known.info.has_tag(WEAKNESS_TAG),
        }
    }
}

impl<'a> Answer<'a> {
    /// Returns each fault once, the likeliest first.
    pub fn entries(&self) -> Vec<MatchEntry<'a>> {
        let mut entries = Vec::new();
        for group in &self.matches {
            for &known in &group.faults {
                let entry = MatchEntry {
                    doubt: self.doubt_about(group),
                    ..MatchEntry::new(known, group.clue.matched_by(), group.why())
                };
                entries.push((known, entry));
            }
        }
        for outlook in &self.outlooks {
            for expected in &outlook.faults {
                let why = format!(
                    "{}: seen on {}. {}",
                    outlook.name, expected.seen_on, outlook.basis
                );
                let entry = MatchEntry {
                    inferred: outlook.is_inferred,
                    ..MatchEntry::new(expected.known, MatchedBy::Clinfo, why)
                };
                entries.push((expected.known, entry));
            }
        }
        let distinct = entries
            .into_iter()
            .unique_by(|(known, _)| ptr::from_ref(*known));
        distinct.map(|(_, entry)| entry).collect()
    }
}
