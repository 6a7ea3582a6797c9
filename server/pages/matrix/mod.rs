//! `/matrix` shows a row for each case and a column for each stack.

mod kinds;
mod menus;

use askama::Template;
use axum::response::Html;
use itertools::Itertools;
use serde::Deserialize;
use strum::VariantArray;

use self::{kinds::KindSection, menus::FilterMenu};
use super::{
    assets,
    frame::{Frame, render},
    show,
};
use crate::{
    analysis::{
        Cell, History, LineageColumn, Tally,
        queries::matrix::{ColumnGroup, Matrix, MatrixFilter},
    },
    report::export::Format,
    server::{error::Result, links, params::Query, view::View},
};

/// Past this many stacks, older versions are left out unless the reader asks for them.
const MAX_COLUMNS: usize = 60;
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
    /// This says of each column whether it is the first of its lineage.
    starts_lineage: Vec<bool>,
    /// The page shows only so many versions of each lineage, although the reader set no limit.
    automatic_version_limit: Option<usize>,
    menus: [FilterMenu<'a>; 6],
}

pub async fn page(
    view: View,
    Query(filter): Query<MatrixFilter>,
    Query(FoldQuery { fold }): Query<FoldQuery>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let automatic_version_limit = automatic_version_limit(history, &filter);
        let limited_filter = MatrixFilter {
            versions: filter.versions.or(automatic_version_limit),
            ..filter.clone()
        };
        let matrix = Matrix::new(history, &limited_filter);

        let page = MatrixPage {
            frame,
            history,
            filter: &filter,
            matrix: &matrix,
            kinds: kinds::sections(&matrix, frame, &fold),
            starts_lineage: starts_lineage(&matrix),
            automatic_version_limit,
            menus: menus::all(history, &filter),
        };
        Ok(page.render()?)
    })
    .await
}

/// Returns the most versions of each lineage that fit, if not all fit and the reader set no limit.
fn automatic_version_limit(history: &History, filter: &MatrixFilter) -> Option<usize> {
    if filter.versions.is_some() {
        return None;
    }
    let lineages = filter.columns(history);
    let widths = lineages
        .iter()
        .map(|group| group.columns.len())
        .collect_vec();
    if widths.iter().sum::<usize>() <= MAX_COLUMNS {
        return None;
    }

    let fits = |limit: usize| {
        let limited_widths = widths.iter().map(|&width| width.min(limit));
        limited_widths.sum::<usize>() <= MAX_COLUMNS
    };
    let largest_that_fits = (1..=MAX_COLUMNS).take_while(|&limit| fits(limit)).last();
    // Every lineage keeps its newest version, even if those alone are too many.
    Some(largest_that_fits.unwrap_or(1))
}

fn starts_lineage(matrix: &Matrix) -> Vec<bool> {
    let mut flags = Vec::new();
    for group in &matrix.groups {
        flags.extend((0..group.columns.len()).map(|index| index == 0));
    }
    flags
}

impl MatrixPage<'_> {
    fn column_count(&self) -> usize {
        self.starts_lineage.len()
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
        count
    }

    fn export_link(&self, format: &Format) -> String {
        self.frame.link_with_same_query(format!("/export/{format}"))
    }

    /// A cell keeps the message of an earlier failure, which would mislead on a pass.
    fn tooltip(cell: &Cell) -> Option<&str> {
        let message = cell.message.as_deref()?;
        if cell.status_word() == "pass" {
            return None;
        }
        Some(message)
    }
}
