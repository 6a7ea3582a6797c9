//! Lays out cases by stacks, for the matrix page and the exports.
//!
//! Each device may have cases of its own, so the matrix is sparse. Its size follows its cells.

mod filter;
mod row;

use std::{
    collections::{HashMap, HashSet},
    ptr,
};

use itertools::Itertools;

pub use self::{
    filter::MatrixFilter,
    row::{ColumnGroup, FaultBoundary, MatrixCell, MatrixRow},
};
use crate::{
    analysis::{Cell, Fault, History, Lineage, LineageColumn},
    model::{CaseId, StackNo},
};

pub struct Matrix<'a> {
    pub history: &'a History,
    pub groups: Vec<ColumnGroup<'a>>,
    /// The rows are sorted by the kind of the case, then by its id.
    pub rows: Vec<MatrixRow<'a>>,
}

impl<'a> Matrix<'a> {
    pub fn new(history: &'a History, filter: &MatrixFilter) -> Self {
        let mut matrix = Self {
            history,
            groups: filter.columns(history),
            rows: Vec::new(),
        };
        matrix.rows = matrix
            .cells_by_case()
            .into_iter()
            .map(|(case, cells)| MatrixRow { case, cells })
            .filter(|row| filter.keeps_case(history, row.case) && filter.keeps_row(row))
            .sorted_by_cached_key(|row| (row.case.kind(), row.case))
            .collect();
        matrix
    }

    fn cells_by_case(&self) -> HashMap<&'a CaseId, Vec<MatrixCell<'a>>> {
        let boundaries = fault_boundaries(self.groups.iter().map(|group| group.lineage));

        let mut cells: HashMap<_, Vec<_>> = HashMap::new();
        for (column_index, LineageColumn { lineage, column }) in self.columns().enumerate() {
            for cell in lineage.current_cells(column) {
                cells.entry(&cell.case).or_default().push(MatrixCell {
                    column_index,
                    lineage: lineage.no(),
                    cell,
                    is_outdated: lineage.is_outdated(cell),
                    boundary: boundaries.get(&ptr::from_ref(cell)).copied(),
                });
            }
        }
        cells
    }

    /// Returns the columns from left to right.
    pub fn columns(&self) -> impl Iterator<Item = LineageColumn<'a>> {
        self.groups
            .iter()
            .flat_map(|ColumnGroup { lineage, columns }| {
                columns.iter().map(|column| lineage.stack(column))
            })
    }

    pub fn column_count(&self) -> usize {
        self.groups.iter().map(|group| group.columns.len()).sum()
    }

    /// Returns the cells of each column, in the order of the rows.
    pub fn cells_by_column(&self) -> Vec<Vec<&MatrixCell<'a>>> {
        let mut columns = vec![Vec::new(); self.column_count()];
        for cell in self.rows.iter().flat_map(|row| &row.cells) {
            columns[cell.column_index].push(cell);
        }
        columns
    }

    /// Keeps the columns with these indexes, which must ascend, and the rows that have a cell there.
    pub fn keep_columns(&mut self, kept_indexes: &[usize]) {
        let new_index_of = |index: usize| kept_indexes.binary_search(&index).ok();

        let mut indexes = 0..;
        for group in &mut self.groups {
            let is_kept = |_: &_| indexes.next().and_then(new_index_of).is_some();
            group.columns.retain(is_kept);
        }
        self.groups.retain(|group| !group.columns.is_empty());

        for row in &mut self.rows {
            let renumbered = |cell: &MatrixCell<'a>| {
                let column_index = new_index_of(cell.column_index)?;
                Some(MatrixCell {
                    column_index,
                    ..*cell
                })
            };
            row.cells = row.cells.iter().filter_map(renumbered).collect();
        }
        self.rows.retain(|row| !row.cells.is_empty());
    }

    /// Returns those faults of the rows that have one of the columns among their bad stacks.
    pub fn faults(&self) -> impl Iterator<Item = (&'a Lineage, &'a Fault)> {
        let cases: HashSet<&CaseId> = self.rows.iter().map(|row| row.case).collect();
        let stacks: HashSet<StackNo> = self.columns().map(|stack| stack.column.no).collect();
        self.history.faults().filter(move |(_, fault)| {
            let is_on_a_column = fault.bad.iter().any(|bad| stacks.contains(&bad.column.no));
            is_on_a_column && cases.contains(fault.case())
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
