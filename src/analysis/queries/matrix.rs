//! Lays out cases by stacks and narrows them by filters, for the matrix page and the exports.

use std::{collections::HashMap, ptr, sync::Arc};

use itertools::Itertools;
use serde::Deserialize;

use super::{case_search, compare::ChangeKind};
use crate::{
    analysis::{
        Cell, Column, Fault, History, Lineage, LineageColumn, Standing, history::lineage::cases_of,
    },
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

/// A lineage that is shown, with those of its columns that are.
pub struct ColumnGroup<'a> {
    pub lineage: &'a Lineage,
    pub columns: Vec<&'a Column>,
}

pub struct Matrix<'a> {
    pub history: &'a History,
    pub groups: Vec<ColumnGroup<'a>>,
    /// The rows are sorted by the kind of the case, then by its id.
    pub rows: Vec<MatrixRow<'a>>,
}

pub struct MatrixRow<'a> {
    pub case: &'a CaseId,
    /// Holds an entry for each column, which is `None` where the case has not run.
    pub entries: Vec<Option<MatrixCell<'a>>>,
}

#[derive(Clone, Copy)]
pub struct MatrixCell<'a> {
    pub cell: &'a Cell,
    /// This is set if a regression begins in the cell, or a fault is fixed in it.
    pub boundary: Option<FaultBoundary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum FaultBoundary {
    Regressed,
    Fixed,
}

impl<'a> Matrix<'a> {
    pub fn new(history: &'a History, filter: &MatrixFilter) -> Self {
        let mut matrix = Self {
            history,
            groups: filter.columns(history),
            rows: Vec::new(),
        };
        let group_widths = matrix
            .groups
            .iter()
            .map(|group| group.columns.len())
            .collect_vec();
        let width = group_widths.iter().sum();

        let mut rows = cases_of(matrix.lineages())
            .filter(|case| filter.keeps_case(history, case))
            .map(|case| MatrixRow {
                case,
                entries: vec![None; width],
            })
            .collect_vec();
        matrix.fill_in_cells(&mut rows);

        rows.retain(|row| !row.is_empty() && filter.keeps_row(row, &group_widths));
        rows.sort_by_key(|row| row.case.kind());
        matrix.rows = rows;
        matrix
    }

    /// Puts each column's cells into the rows, which must be sorted by case as the cells are.
    fn fill_in_cells(&self, rows: &mut [MatrixRow<'a>]) {
        let boundaries = fault_boundaries(self.lineages());

        for (index, LineageColumn { lineage, column }) in self.columns().enumerate() {
            let rows_with_cells = rows
                .iter_mut()
                .merge_join_by(lineage.current_cells(column), |row, cell| {
                    row.case.cmp(&cell.case)
                })
                .filter_map(|pair| pair.both());
            for (row, cell) in rows_with_cells {
                row.entries[index] = Some(MatrixCell {
                    cell,
                    boundary: boundaries.get(&ptr::from_ref(cell)).copied(),
                });
            }
        }
    }

    fn lineages(&self) -> impl Iterator<Item = &'a Lineage> {
        self.groups.iter().map(|group| group.lineage)
    }

    /// Returns the columns from left to right.
    pub fn columns(&self) -> impl Iterator<Item = LineageColumn<'a>> {
        self.groups
            .iter()
            .flat_map(|ColumnGroup { lineage, columns }| {
                columns
                    .iter()
                    .map(|column| LineageColumn { lineage, column })
            })
    }

    /// Returns those faults of the rows that have one of the columns among their bad stacks.
    pub fn faults(&self) -> impl Iterator<Item = (&'a Lineage, &'a Fault)> {
        self.groups
            .iter()
            .flat_map(|ColumnGroup { lineage, columns }| {
                self.rows
                    .iter()
                    .flat_map(|row| lineage.faults_of(row.case))
                    .filter(|fault| columns.iter().any(|column| fault.fails_on(column.no)))
                    .map(|fault| (*lineage, fault))
            })
    }
}

/// Returns the cells in which a regression begins or a fault is fixed, by their address.
fn fault_boundaries<'a>(
    lineages: impl Iterator<Item = &'a Lineage>,
) -> HashMap<*const Cell, FaultBoundary> {
    let mut boundaries = HashMap::new();
    for fault in lineages.flat_map(|lineage| &lineage.faults) {
        if fault.is_regression() {
            let first_bad = fault.first_bad().cell();
            boundaries.insert(ptr::from_ref(first_bad), FaultBoundary::Regressed);
        }
        if let Some(fixed) = &fault.fixed_in {
            boundaries.insert(ptr::from_ref(fixed.cell()), FaultBoundary::Fixed);
        }
    }
    boundaries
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
        let has_machine = |name: &str| column.machines.iter().any(|machine| machine == name);

        is_empty_or(&self.vendor, has_vendor)
            && is_empty_or(&self.sdk, has_sdk)
            && is_empty_or(&self.machine, has_machine)
    }

    fn keeps_case(&self, history: &History, case: &CaseId) -> bool {
        is_empty_or(&self.kind, |kind| case.kind().eq_ignore_ascii_case(kind))
            && is_empty_or(&self.tag, |tag| history.has_tag(case, tag))
            && case_search::matches(history, case, &self.search)
    }

    fn keeps_row(&self, row: &MatrixRow, group_widths: &[usize]) -> bool {
        if self.differ && !row.has_different_verdicts() {
            return false;
        }
        if self.changes && !row.changes_within_a_lineage(group_widths) {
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

impl MatrixRow<'_> {
    fn is_empty(&self) -> bool {
        self.entries.iter().all(Option::is_none)
    }

    fn has_status(&self, status: &str) -> bool {
        let mut entries = self.entries.iter().flatten();
        entries.any(|entry| entry.cell.status_word().eq_ignore_ascii_case(status))
    }

    fn has_different_verdicts(&self) -> bool {
        !cells_with_verdicts(&self.entries)
            .map(Cell::status_word)
            .all_equal()
    }

    /// Returns whether the verdict changes in any lineage. `group_widths` says how many columns
    /// each lineage has.
    fn changes_within_a_lineage(&self, group_widths: &[usize]) -> bool {
        let mut start = 0;
        for width in group_widths {
            if has_change(&self.entries[start..start + width]) {
                return true;
            }
            start += width;
        }
        false
    }
}

/// Returns whether the case breaks, gets worse or is fixed along these entries of one lineage.
fn has_change(entries: &[Option<MatrixCell>]) -> bool {
    if entries
        .iter()
        .flatten()
        .any(|entry| entry.boundary.is_some())
    {
        return true;
    }
    cells_with_verdicts(entries)
        .tuple_windows()
        .filter_map(|(from, to)| ChangeKind::between(Some(from), Some(to)))
        .any(ChangeKind::is_change)
}

fn cells_with_verdicts<'a>(entries: &[Option<MatrixCell<'a>>]) -> impl Iterator<Item = &'a Cell> {
    let cells = entries.iter().flatten().map(|entry| entry.cell);
    cells.filter(|cell| cell.standing() != Standing::Unknown)
}
