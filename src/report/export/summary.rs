//! Exports the matrix and its regressions as a document to mail or publish.

use std::{collections::HashMap, io::Write};

use anyhow::Result;
use askama::Template;
use itertools::Itertools;

use crate::{
    analysis::{
        LineageColumn, StackNames, Standing, Tally,
        queries::{
            fault_description,
            fault_groups::{self, FaultGroup},
            matrix::{ColumnGroup, Matrix, MatrixCell, MatrixRow},
        },
    },
    model::CaseId,
    report::markdown,
};

/// With more stacks than this, Markdown has a table for each lineage.
const MAX_COLUMNS_IN_ONE_TABLE: usize = 24;

#[derive(Template)]
#[template(path = "report/summary.md", escape = "none")]
struct MarkdownSummary<'a> {
    matrix: &'a Matrix<'a>,
    names: StackNames,
    /// There is one for each column. It counts only the matrix's rows.
    tallies: Vec<Tally>,
    regressions: Vec<FaultGroup<'a>>,
    tables: Vec<FailureTable<'a>>,
}

/// The cases that fail on some neighbouring columns of the matrix.
struct FailureTable<'a> {
    stacks: Vec<LineageColumn<'a>>,
    rows: Vec<FailureRow<'a>>,
}

struct FailureRow<'a> {
    case: &'a CaseId,
    /// There is one for each of the table's stacks, in Markdown.
    words: Vec<String>,
}

#[derive(Template)]
#[template(path = "report/summary.html")]
struct HtmlSummary<'a> {
    matrix: &'a Matrix<'a>,
    regressions: Vec<FaultGroup<'a>>,
}

pub fn write_markdown(matrix: &Matrix, mut out: impl Write) -> Result<()> {
    let tally_of = |cells: Vec<&MatrixCell>| Tally::of_cells(cells.iter().map(|entry| entry.cell));
    let summary = MarkdownSummary {
        matrix,
        names: StackNames::among(matrix.columns()),
        tallies: matrix.cells_by_column().into_iter().map(tally_of).collect(),
        regressions: regressions(matrix),
        tables: failure_tables(matrix),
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

fn failure_tables<'a>(matrix: &Matrix<'a>) -> Vec<FailureTable<'a>> {
    let is_one_table = matrix.column_count() <= MAX_COLUMNS_IN_ONE_TABLE;
    let stacks = matrix.columns().collect_vec();
    let mut tables = Vec::new();
    // This gives each of the matrix's columns its table, and its column there.
    let mut places = HashMap::new();
    for stacks in stacks.chunk_by(|a, b| is_one_table || a.lineage.no() == b.lineage.no()) {
        for column in 0..stacks.len() {
            places.insert(places.len(), (tables.len(), column));
        }
        tables.push(FailureTable {
            stacks: stacks.to_vec(),
            rows: Vec::new(),
        });
    }

    for row in &matrix.rows {
        let by_table = row
            .cells
            .chunk_by(|a, b| is_one_table || a.lineage == b.lineage);
        for cells in by_table.filter(|cells| cells.iter().any(is_failing_or_flaky)) {
            let (table_index, _) = places[&cells[0].column_index];
            let table = &mut tables[table_index];
            let mut words = vec![String::new(); table.stacks.len()];
            for cell in cells {
                let (_, column) = places[&cell.column_index];
                words[column] = markdown_word(cell);
            }
            table.rows.push(FailureRow {
                case: row.case,
                words,
            });
        }
    }
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn is_failing_or_flaky(entry: &MatrixCell) -> bool {
    let standing = entry.cell.standing();
    standing.is_bad() || standing == Standing::Flaky
}

fn markdown_word(entry: &MatrixCell) -> String {
    let word = entry.cell.status_word();
    if entry.is_outdated {
        format!("{word} (older revision)")
    } else if entry.cell.standing().is_bad() {
        format!("**{word}**")
    } else {
        word.to_owned()
    }
}

impl HtmlSummary<'_> {
    /// Pairs each cell with the number of empty ones before it, which one element can span.
    fn cells_with_gaps<'r>(row: &'r MatrixRow<'r>) -> Vec<(usize, &'r MatrixCell<'r>)> {
        let mut next_index = 0;
        let mut cells = Vec::new();
        for cell in &row.cells {
            cells.push((cell.column_index - next_index, cell));
            next_index = cell.column_index + 1;
        }
        cells
    }

    /// Browsers let one cell span at most 1,000 columns.
    fn spans(gap: &usize) -> impl Iterator<Item = usize> {
        const MAX_SPAN: usize = 1000;

        let gap = *gap;
        (0..gap)
            .step_by(MAX_SPAN)
            .map(move |start| MAX_SPAN.min(gap - start))
    }
}
