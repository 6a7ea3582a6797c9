//! Decides which stacks and cases of a large matrix go on one page.

use itertools::Itertools;

use super::tooltip;
use crate::{
    analysis::{
        History,
        queries::matrix::{Matrix, MatrixFilter, MatrixRow},
    },
    server::{
        links,
        pages::{excerpt::html_size, frame::Frame, paging::Paging, show},
    },
};

/// Past this many stacks, older versions and empty columns are left out.
const MAX_COLUMNS: usize = 60;
const COLUMNS_PER_PAGE: usize = 120;
/// The rows of a page take at most this much HTML. The rest of its 2 MB is for heads and menus.
const ROW_BYTES_PER_PAGE: usize = 1_500_000;

// These are upper bounds for the markup of `matrix.html`, without the names in it.
const ROW_BYTES: usize = 200;
const EMPTY_CELL_BYTES: usize = 30;
const LINK_BYTES: usize = 80;
const KIND_ROW_BYTES: usize = 300;
const KIND_TOTAL_BYTES: usize = 70;

/// Returns the most versions of each lineage that fit, if not all fit and the reader set no limit.
pub fn automatic_version_limit(history: &History, filter: &MatrixFilter) -> Option<usize> {
    if filter.versions.is_some() {
        return None;
    }
    let lineages = filter.columns(history);
    let widths = lineages
        .iter()
        .map(|group| group.columns.len())
        .collect_vec();

    let fits = |limit: usize| {
        let limited_widths = widths.iter().map(|&width| width.min(limit));
        limited_widths.sum::<usize>() <= MAX_COLUMNS
    };
    let largest_that_fits = (1..=MAX_COLUMNS).take_while(|&limit| fits(limit)).last();
    // Every lineage keeps its newest version, even if those alone are too many.
    let limit = largest_that_fits.unwrap_or(1);
    widths.iter().any(|&width| width > limit).then_some(limit)
}

/// Narrows the matrix to one page of its columns, and to the rows that have a result there.
pub fn keep_page_of_columns(matrix: &mut Matrix, frame: &Frame) -> Paging {
    let may_be_empty = matrix.column_count() <= MAX_COLUMNS;
    let cells_by_column = matrix.cells_by_column();
    let shown = cells_by_column
        .iter()
        .positions(|cells| may_be_empty || !cells.is_empty());
    let shown = shown.collect_vec();

    let paging = Paging::named(frame, "columns", shown.len(), COLUMNS_PER_PAGE);
    matrix.keep_columns(&paging.items(shown));
    paging
}

/// Returns the page of rows that the reader asks for. Folding a kind moves no row to another page.
pub fn page_of_rows(matrix: &Matrix, frame: &Frame) -> Paging {
    let column_count = matrix.column_count();
    let scope_bytes = html_size(&frame.link(""));
    let kind_bytes = KIND_ROW_BYTES
        + KIND_TOTAL_BYTES * column_count
        + html_size(&frame.link_with_same_query(""));

    let mut starts = vec![0];
    let mut page_bytes = 0;
    let mut last_kind = None;
    for (index, row) in matrix.rows.iter().enumerate() {
        let mut bytes =
            row_bytes(matrix.history, row, scope_bytes) + EMPTY_CELL_BYTES * column_count;
        let kind = row.case.kind();
        if last_kind.replace(kind) != Some(kind) {
            bytes += kind_bytes + 5 * links::escape_for_query(kind).len();
        }
        if page_bytes + bytes > ROW_BYTES_PER_PAGE && index > 0 {
            starts.push(index);
            page_bytes = 0;
        }
        page_bytes += bytes;
    }
    Paging::with_starts(frame, "page", matrix.rows.len(), &starts)
}

fn row_bytes(history: &History, row: &MatrixRow, scope_bytes: usize) -> usize {
    let link_bytes = links::escape_case(row.case).len() + scope_bytes;
    let title = show::one_line(history.title(row.case));
    let head_bytes = link_bytes + 2 * html_size(row.case.as_str()) + html_size(&title);

    let tooltips = row.cells.iter().filter_map(tooltip::of_cell);
    let tooltip_bytes: usize = tooltips.map(|tooltip| html_size(&tooltip)).sum();
    ROW_BYTES + head_bytes + row.cells.len() * (LINK_BYTES + link_bytes) + tooltip_bytes
}
