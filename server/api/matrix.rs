//! `/api/v1/matrix` has an entry for each case on each stack, or only for those that have run.

use axum::{
    Json,
    http::header,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize, Serializer};

use crate::{
    analysis::{
        Cell, History, StackEntry, Standing,
        queries::matrix::{Matrix, MatrixCell, MatrixFilter, MatrixRow},
    },
    model::{CaseId, Revision, RunNo, StackNo, Status},
    server::{error::Result, params::Query, streaming, view::View},
};

/// A larger answer is streamed, and so has no ETag.
const MAX_ENTRIES_IN_MEMORY: usize = 100_000;

#[derive(Clone, Copy, Deserialize)]
pub struct Layout {
    /// A row holds only the cells that have a result, and each names its stack.
    #[serde(default)]
    sparse: bool,
}

pub async fn answer(
    view: View,
    Query(filter): Query<MatrixFilter>,
    Query(layout): Query<Layout>,
) -> Result<Response> {
    let small_filter = filter.clone();
    let small_answer = view.clone().with_history(move |_, history| {
        if most_entries(history, &small_filter) > MAX_ENTRIES_IN_MEMORY {
            return Ok(None);
        }
        let matrix = Matrix::new(history, &small_filter);
        Ok(Some(
            Json(MatrixEntry::new(&matrix, layout)).into_response(),
        ))
    });
    if let Some(response) = small_answer.await? {
        return Ok(response);
    }

    let body = streaming::body(view, move |_, history, out| {
        let matrix = Matrix::new(history, &filter);
        Ok(serde_json::to_writer(
            out,
            &MatrixEntry::new(&matrix, layout),
        )?)
    });
    Ok(([(header::CONTENT_TYPE, "application/json")], body.await?).into_response())
}

/// Returns an upper bound, without laying out the matrix.
fn most_entries(history: &History, filter: &MatrixFilter) -> usize {
    let groups = filter.columns(history);
    let column_count: usize = groups.iter().map(|group| group.columns.len()).sum();
    let case_count: usize = groups
        .iter()
        .map(|group| group.lineage.current_revisions.len())
        .sum();
    case_count.min(history.cases().len()) * column_count
}

#[derive(Serialize)]
struct MatrixEntry<'a> {
    stacks: Vec<StackEntry<'a>>,
    rows: Rows<'a>,
}

impl<'a> MatrixEntry<'a> {
    fn new(matrix: &'a Matrix<'a>, layout: Layout) -> Self {
        let rows = Rows {
            rows: &matrix.rows,
            stacks: matrix.columns().map(|stack| stack.column.no).collect(),
            layout,
        };
        Self {
            stacks: matrix.columns().map(StackEntry::new).collect(),
            rows,
        }
    }
}

/// These are laid out one at a time, as they are written.
struct Rows<'a> {
    rows: &'a [MatrixRow<'a>],
    stacks: Vec<StackNo>,
    layout: Layout,
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows.iter().map(|row| self.entry(row)))
    }
}

impl<'a> Rows<'a> {
    fn entry(&self, row: &MatrixRow<'a>) -> RowEntry<'a> {
        let entry_of = |found: &MatrixCell<'a>| {
            CellEntry::new(
                found.cell,
                self.stacks[found.column_index],
                found.is_outdated,
            )
        };
        let cells = if self.layout.sparse {
            row.cells.iter().map(entry_of).map(Some).collect()
        } else {
            let entries = row.entries(self.stacks.len());
            entries.map(|entry| entry.map(entry_of)).collect()
        };
        RowEntry {
            case: row.case,
            cells,
        }
    }
}

#[derive(Serialize)]
struct RowEntry<'a> {
    case: &'a CaseId,
    /// An entry is `None` where the case has not run.
    cells: Vec<Option<CellEntry<'a>>>,
}

#[derive(Serialize)]
pub struct CellEntry<'a> {
    status: Status,
    standing: Standing,
    revision: &'a Revision,
    run: RunNo,
    passes: u32,
    failures: u32,
    stack: StackNo,
    /// The stack has run only an older revision of the case.
    outdated: bool,
}

impl<'a> CellEntry<'a> {
    pub fn new(cell: &'a Cell, stack: StackNo, outdated: bool) -> Self {
        let shown_result = cell.shown_result();
        Self {
            status: shown_result.status,
            standing: cell.standing(),
            revision: &cell.revision,
            run: shown_result.run,
            passes: cell.passes,
            failures: cell.failures,
            stack,
            outdated,
        }
    }
}
