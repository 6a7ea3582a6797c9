//! Exports the matrix and its regressions as a document to mail or publish.

use std::io::Write;

use anyhow::Result;
use askama::Template;

use crate::{
    analysis::{
        LineageColumn,
        queries::{
            fault_description,
            fault_groups::{self, FaultGroup},
            matrix::{ColumnGroup, Matrix, MatrixRow},
        },
    },
    report::markdown,
};

#[derive(Template)]
#[template(path = "report/summary.md", escape = "none")]
struct MarkdownSummary<'a> {
    matrix: &'a Matrix<'a>,
    regressions: Vec<FaultGroup<'a>>,
    failing_rows: Vec<&'a MatrixRow<'a>>,
}

#[derive(Template)]
#[template(path = "report/summary.html")]
struct HtmlSummary<'a> {
    matrix: &'a Matrix<'a>,
    regressions: Vec<FaultGroup<'a>>,
}

pub fn write_markdown(matrix: &Matrix, mut out: impl Write) -> Result<()> {
    let summary = MarkdownSummary {
        matrix,
        regressions: regressions(matrix),
        failing_rows: matrix.rows.iter().filter(|row| has_failure(row)).collect(),
    };
    Ok(summary.write_into(&mut out)?)
}

pub fn write_html(matrix: &Matrix, mut out: impl Write) -> Result<()> {
    let summary = HtmlSummary {
        matrix,
        regressions: regressions(matrix),
    };
    Ok(summary.write_into(&mut out)?)
}

fn regressions<'a>(matrix: &Matrix<'a>) -> Vec<FaultGroup<'a>> {
    fault_groups::group(matrix.faults().filter(|(_, fault)| fault.is_regression()))
}

fn has_failure(row: &MatrixRow) -> bool {
    let mut matrix_cells = row.entries.iter().flatten();
    matrix_cells.any(|matrix_cell| matrix_cell.cell.failures > 0)
}
