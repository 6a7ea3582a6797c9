//! Divides the rows of the matrix into sections that fold, one for each kind of case.

use itertools::Itertools;

use crate::{
    analysis::{Standing, queries::matrix::MatrixRow},
    server::pages::frame::Frame,
};

/// No kind has a slash in it, since a kind is the first folder of a case's id.
const FOLD_SEPARATOR: &str = "/";

pub struct KindSection<'a> {
    pub name: &'a str,
    pub rows: &'a [MatrixRow<'a>],
    pub is_folded: bool,
    /// This links to the same page with the section folded or unfolded.
    pub toggle_link: String,
    /// There is one for each column.
    pub totals: Vec<ColumnTotal>,
}

#[derive(Clone, Copy, Default)]
pub struct ColumnTotal {
    pub failing: usize,
    pub flaky: usize,
    pub with_verdict: usize,
}

/// Returns the sections in order. `fold` is the query's list of folded kinds.
pub fn sections<'a>(
    rows: &'a [MatrixRow],
    column_count: usize,
    frame: &Frame,
    fold: &str,
) -> Vec<KindSection<'a>> {
    let folded_kinds = fold.split(FOLD_SEPARATOR);
    let folded_kinds = folded_kinds.filter(|kind| !kind.is_empty()).collect_vec();

    let mut sections = Vec::new();
    for rows in rows.chunk_by(have_same_kind) {
        let name = rows[0].case.kind();
        sections.push(KindSection {
            name,
            rows,
            is_folded: folded_kinds.contains(&name),
            toggle_link: frame.link_with("fold", toggle(&folded_kinds, name)),
            totals: column_totals(rows, column_count),
        });
    }
    sections
}

fn have_same_kind(left: &MatrixRow, right: &MatrixRow) -> bool {
    left.case.kind() == right.case.kind()
}

/// Returns the query's list of folded kinds with `kind` added or removed.
fn toggle(folded_kinds: &[&str], kind: &str) -> String {
    let mut toggled = folded_kinds.to_vec();
    if toggled.contains(&kind) {
        toggled.retain(|folded| *folded != kind);
    } else {
        toggled.push(kind);
    }
    toggled.join(FOLD_SEPARATOR)
}

fn column_totals(rows: &[MatrixRow], column_count: usize) -> Vec<ColumnTotal> {
    let mut totals = vec![ColumnTotal::default(); column_count];
    for matrix_cell in rows.iter().flat_map(|row| &row.cells) {
        let total = &mut totals[matrix_cell.column_index];
        let standing = matrix_cell.cell.standing();
        if standing != Standing::Unknown {
            total.with_verdict += 1;
        }
        if standing.is_bad() {
            total.failing += 1;
        }
        if standing == Standing::Flaky {
            total.flaky += 1;
        }
    }
    totals
}
