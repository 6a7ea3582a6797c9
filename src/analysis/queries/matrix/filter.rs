//! Narrows the matrix to the stacks and cases that a reader asks for.

use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;

use super::row::{ColumnGroup, MatrixRow};
use crate::{
    analysis::{Column, History, Lineage, queries::case_search},
    model::{CaseId, StackNo},
};

/// Which columns and rows a matrix keeps. A field that is empty or not set keeps them all.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct MatrixFilter {
    /// Keeps the cases that have all these words in their id, title or tags.
    #[serde(rename = "q")]
    pub search: String,
    pub kind: String,
    pub tag: String,
    /// Keeps the rows with a cell of this status, which may also be `flaky`.
    pub status: String,
    pub vendor: String,
    /// Keeps the lineage of this stack.
    pub device: Option<StackNo>,
    pub sdk: String,
    pub machine: String,
    /// Keeps this many of the newest stacks of each lineage. Zero keeps them all.
    pub versions: Option<usize>,
    /// Keeps the rows whose verdicts are not all the same.
    pub differ: bool,
    /// Keeps the rows whose verdict changes between two versions of one lineage.
    pub changes: bool,
}

impl MatrixFilter {
    /// Returns the columns that the filter keeps, grouped by lineage.
    pub fn columns<'a>(&self, history: &'a History) -> Vec<ColumnGroup<'a>> {
        let mut groups = Vec::new();
        for lineage in &history.lineages {
            if self.device.is_some() && !lineage.has_stack(self.device) {
                continue;
            }
            let columns = self.columns_of(lineage);
            if !columns.is_empty() {
                groups.push(ColumnGroup { lineage, columns });
            }
        }
        groups
    }

    fn columns_of<'a>(&self, lineage: &'a Lineage) -> Vec<&'a Column> {
        let max_count = match self.versions {
            None | Some(0) => lineage.columns.len(),
            Some(count) => count.min(lineage.columns.len()),
        };
        lineage
            .columns
            .iter()
            .map(Arc::as_ref)
            .filter(|column| self.keeps_column(column))
            .tail(max_count)
            .collect()
    }

    fn keeps_column(&self, column: &Column) -> bool {
        let vendor = column.parsed_stack.family.vendor();
        let has_vendor = |name: &str| vendor.to_string().eq_ignore_ascii_case(name);
        let has_sdk = |name: &str| column.sdk() == Some(name);
        let has_machine = |name: &str| column.machine_names().any(|machine| machine == name);

        is_empty_or(&self.vendor, has_vendor)
            && is_empty_or(&self.sdk, has_sdk)
            && is_empty_or(&self.machine, has_machine)
    }

    pub(super) fn keeps_case(&self, history: &History, case: &CaseId) -> bool {
        is_empty_or(&self.kind, |kind| case.kind().eq_ignore_ascii_case(kind))
            && is_empty_or(&self.tag, |tag| history.has_tag(case, tag))
            && case_search::matches(history, case, &self.search)
    }

    pub fn keeps_machine(&self, machine: &str) -> bool {
        is_empty_or(&self.machine, |name| name == machine)
    }

    pub(super) fn keeps_row(&self, row: &MatrixRow) -> bool {
        if self.differ && !row.has_different_verdicts() {
            return false;
        }
        if self.changes && !row.changes_within_a_lineage() {
            return false;
        }
        is_empty_or(&self.status, |status| row.has_status(status))
    }
}

/// Returns whether a field of the filter is empty, or else whether its trimmed text matches.
fn is_empty_or(field: &str, matches: impl FnOnce(&str) -> bool) -> bool {
    let text = field.trim();
    text.is_empty() || matches(text)
}
