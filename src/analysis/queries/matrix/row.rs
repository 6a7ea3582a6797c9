//! Holds the cells of one case in the matrix. A stack on which it has not run costs nothing.

use itertools::Itertools;

use crate::{
    analysis::{
        Cell, Column, Lineage, Standing,
        queries::compare::{ChangeKind, Direction},
    },
    model::{CaseId, StackNo},
};

/// A lineage that is shown, with those of its columns that are.
pub struct ColumnGroup<'a> {
    pub lineage: &'a Lineage,
    pub columns: Vec<&'a Column>,
}

pub struct MatrixRow<'a> {
    pub case: &'a CaseId,
    /// The cells are in the order of their columns, and there is at least one.
    pub cells: Vec<MatrixCell<'a>>,
}

#[derive(Clone, Copy)]
pub struct MatrixCell<'a> {
    /// This counts the matrix's columns from the left.
    pub column_index: usize,
    pub lineage: StackNo,
    pub cell: &'a Cell,
    /// The stack has run only an older revision of the case.
    pub is_outdated: bool,
    /// This is set if a regression begins in the cell, or a fault is fixed in it.
    pub boundary: Option<FaultBoundary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum FaultBoundary {
    Regressed,
    Fixed,
}

impl<'a> MatrixRow<'a> {
    /// Returns an entry for each of so many columns, which is `None` where the case has not run.
    pub fn entries(&self, column_count: usize) -> impl Iterator<Item = Option<&MatrixCell<'a>>> {
        let mut cells = self.cells.iter().peekable();
        (0..column_count).map(move |index| cells.next_if(|cell| cell.column_index == index))
    }

    pub(super) fn has_status(&self, status: &str) -> bool {
        let mut cells = self.cells.iter();
        cells.any(|entry| entry.cell.status_word().eq_ignore_ascii_case(status))
    }

    pub(super) fn has_different_verdicts(&self) -> bool {
        !cells_with_verdicts(&self.cells)
            .map(Cell::status_word)
            .all_equal()
    }

    pub(super) fn changes_within_a_lineage(&self) -> bool {
        let mut by_lineage = self.cells.chunk_by(|a, b| a.lineage == b.lineage);
        by_lineage.any(has_change)
    }
}

/// Returns whether the case breaks, gets worse or is fixed along these cells of one lineage.
fn has_change(cells: &[MatrixCell]) -> bool {
    if cells.iter().any(|cell| cell.boundary.is_some()) {
        return true;
    }
    cells_with_verdicts(cells)
        .tuple_windows()
        .filter_map(|(from, to)| ChangeKind::between(Some(from), Some(to), Direction::Newer))
        .any(ChangeKind::is_change)
}

fn cells_with_verdicts<'a>(cells: &[MatrixCell<'a>]) -> impl Iterator<Item = &'a Cell> {
    let cells = cells.iter().map(|entry| entry.cell);
    cells.filter(|cell| cell.standing() != Standing::Unknown)
}
