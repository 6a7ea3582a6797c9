//! `/matrix` shows a row for each case and a column for each stack.

mod fitting;
mod kinds;
mod menus;
mod tooltip;

use std::iter::repeat_n;

use askama::Template;
use axum::response::Html;
use serde::Deserialize;
use strum::VariantArray;

use self::{kinds::KindSection, menus::FilterMenu};
use super::{
    assets,
    frame::{Frame, render},
    menu::Menu,
    paging::Paging,
    show,
};
use crate::{
    analysis::{
        History, LineageColumn, Tally,
        queries::matrix::{ColumnGroup, Matrix, MatrixFilter},
    },
    report::export::Format,
    server::{error::Result, links, params::Query, view::View},
};

/// Past this many stacks, the columns are drawn narrow.
const MAX_WIDE_COLUMNS: usize = 16;

#[derive(Deserialize)]
pub struct FoldQuery {
    /// The rows of these kinds are hidden. Slashes separate the kinds.
    #[serde(default)]
    fold: String,
}

#[derive(Template)]
#[template(path = "matrix.html")]
struct MatrixPage<'a> {
    frame: &'a Frame,
    history: &'a History,
    filter: &'a MatrixFilter,
    matrix: &'a Matrix<'a>,
    kinds: Vec<KindSection<'a>>,
    /// These are the CSS classes of each column's cells.
    column_classes: Vec<&'static str>,
    /// The page shows only so many versions of each lineage, although the reader set no limit.
    automatic_version_limit: Option<usize>,
    /// These count the whole view, of which the page may show a part.
    case_count: usize,
    stack_count: usize,
    column_paging: Paging,
    row_paging: Paging,
    /// This is the query string that each cell's link ends with.
    scope_query: String,
    menus: [FilterMenu<'a>; 6],
}

pub async fn page(
    view: View,
    Query(filter): Query<MatrixFilter>,
    Query(FoldQuery { fold }): Query<FoldQuery>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let automatic_version_limit = fitting::automatic_version_limit(history, &filter);
        let limited_filter = MatrixFilter {
            versions: filter.versions.or(automatic_version_limit),
            ..filter.clone()
        };
        let mut matrix = Matrix::new(history, &limited_filter);
        let case_count = matrix.rows.len();
        let stack_count = matrix.column_count();
        let column_paging = fitting::keep_page_of_columns(&mut matrix, frame);
        let row_paging = fitting::page_of_rows(&matrix, frame);
        let rows = &matrix.rows[row_paging.range.clone()];

        let page = MatrixPage {
            frame,
            history,
            filter: &filter,
            matrix: &matrix,
            kinds: kinds::sections(rows, matrix.column_count(), frame, &fold),
            column_classes: column_classes(&matrix),
            automatic_version_limit,
            case_count,
            stack_count,
            column_paging,
            row_paging,
            scope_query: frame.link(""),
            menus: menus::all(history, &filter),
        };
        Ok(page.render()?)
    })
    .await
}

/// A lineage with one or two columns needs wider ones, so that its name fits above them.
fn column_classes(matrix: &Matrix) -> Vec<&'static str> {
    let mut classes = Vec::new();
    for group in &matrix.groups {
        match group.columns.len() {
            1 => classes.push("first alone"),
            2 => classes.extend(["first pair", "pair"]),
            count => classes.extend(["first"].into_iter().chain(repeat_n("", count - 1))),
        }
    }
    classes
}

impl MatrixPage<'_> {
    fn column_count(&self) -> usize {
        self.column_classes.len()
    }

    fn has_narrow_columns(&self) -> bool {
        self.column_count() > MAX_WIDE_COLUMNS
    }

    fn is_filtered(&self) -> bool {
        *self.filter != MatrixFilter::default()
    }

    fn shows_a_weakness(&self) -> bool {
        let mut rows = self.matrix.rows.iter();
        rows.any(|row| self.history.is_weakness(row.case))
    }

    /// Counts the menus of the filter panel in which the reader has chosen something.
    fn menus_in_use(&self) -> usize {
        let mut count = self.menus.iter().filter(|menu| menu.is_in_use()).count();
        if self.filter.device.is_some() {
            count += 1;
        }
        if self.filter.versions.is_some_and(|limit| limit > 0) {
            count += 1;
        }
        count
    }

    fn shows_an_older_revision(&self) -> bool {
        let mut cells = self.matrix.rows.iter().flat_map(|row| &row.cells);
        cells.any(|cell| cell.is_outdated)
    }

    fn export_link(&self, format: &Format) -> String {
        let path = format!("/export/{format}");
        match self.automatic_version_limit {
            Some(limit) => self.frame.link_to_path_with(&path, "versions", limit),
            None => self.frame.link_with_same_query(path),
        }
    }

    fn downloads_hold_more(&self) -> bool {
        self.column_count() < self.stack_count
            || self.row_paging.leaves_some_out()
            || self.kinds.iter().any(|kind| kind.is_folded)
    }
}
