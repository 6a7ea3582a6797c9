//! Refers to a cell together with the column that holds it.

use std::sync::Arc;

use super::{cell::Cell, column::Column};
use crate::model::Status;

/// A cell with its column. It is cheap to clone, and keeps the column alive.
#[derive(Clone)]
pub struct ColumnCell {
    pub column: Arc<Column>,
    index: usize,
}

impl ColumnCell {
    /// Returns one for each cell of the column.
    pub fn all_in(column: &Arc<Column>) -> impl Iterator<Item = Self> {
        (0..column.cells().len()).map(|index| Self {
            column: Arc::clone(column),
            index,
        })
    }

    pub fn cell(&self) -> &Cell {
        &self.column.cells()[self.index]
    }

    /// Returns the status of the cell's last failure, or `fail` if it has none.
    pub fn failure_status(&self) -> Status {
        match self.cell().last_failure {
            Some(failure) => failure.status,
            None => Status::Fail,
        }
    }
}
