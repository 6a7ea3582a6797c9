//! The matrix and its regressions as a document to mail or publish.

use std::io::Write;

use anyhow::Result;
use askama::Template;

use crate::{
    analysis::queries::{
        fault_groups::{self, FaultGroup},
        matrix::{Matrix, Row},
    },
    report::markdown as md,
};

#[derive(Template)]
#[template(path = "report/summary.md", escape = "none")]
struct Markdown<'a> {
    matrix: &'a Matrix<'a>,
    regressions: Vec<FaultGroup<'a>>,
    /// Those with a failure.
    rows: Vec<&'a Row<'a>>,
}

#[derive(Template)]
#[template(path = "report/summary.html")]
struct Html<'a> {
    matrix: &'a Matrix<'a>,
    regressions: Vec<FaultGroup<'a>>,
}

fn regressions<'a>(matrix: &Matrix<'a>) -> Vec<FaultGroup<'a>> {
    fault_groups::group(matrix.faults().filter(|(_, fault)| fault.is_regression()))
}

pub fn markdown(matrix: &Matrix, mut out: impl Write) -> Result<()> {
    let rows = matrix
        .rows
        .iter()
        .filter(|row| row.spots.iter().flatten().any(|it| it.cell.failures > 0));
    Ok(Markdown {
        matrix,
        regressions: regressions(matrix),
        rows: rows.collect(),
    }
    .write_into(&mut out)?)
}

pub fn html(matrix: &Matrix, mut out: impl Write) -> Result<()> {
    Ok(Html {
        matrix,
        regressions: regressions(matrix),
    }
    .write_into(&mut out)?)
}
