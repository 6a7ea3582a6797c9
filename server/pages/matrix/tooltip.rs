//! Words what a cell of the matrix says under the pointer.

use crate::{analysis::queries::matrix::MatrixCell, text};

const MAX_TOOLTIP_BYTES: usize = 120;

/// A cell keeps the message of an earlier failure, which would mislead on a pass.
pub fn of_cell(matrix_cell: &MatrixCell) -> Option<String> {
    let cell = matrix_cell.cell;
    if matrix_cell.is_outdated {
        return Some("Only an older revision has run here.".to_owned());
    }
    if cell.status_word() == "pass" {
        return None;
    }
    let message = text::valid_in_xml(cell.message.as_deref()?);
    Some(text::shortened(&message, MAX_TOOLTIP_BYTES))
}
