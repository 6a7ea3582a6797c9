//! Exports tables for spreadsheets.

use std::io::{self, Write};

use anyhow::Result;

use super::selection::Export;
use crate::{
    analysis::{LineageColumn, StackNames, queries::matrix::Matrix, vendors},
    model::Run,
};

const RESULT_HEADER: [&str; 14] = [
    "case",
    "status",
    "phase",
    "device",
    "driver",
    "sdk",
    "os",
    "machine",
    "started",
    "seconds",
    "message",
    "revision",
    "run",
    "reference",
];

/// Writes a row for each result.
pub fn write_results(export: &Export, out: impl Write) -> Result<()> {
    let without_sources = Export {
        with_sources: false,
        ..*export
    };

    let mut table = csv::Writer::from_writer(out);
    write_row(&mut table, RESULT_HEADER)?;
    without_sources.for_each_run(|_, run| write_results_of_run(&mut table, &run))?;
    Ok(table.flush()?)
}

fn write_results_of_run(table: &mut csv::Writer<impl Write>, run: &Run) -> Result<()> {
    let stack = &run.stack;
    let started = run.started.to_rfc3339();
    let sdk = vendors::parse_stack(stack).sdk;
    let sdk_name = sdk.map(|sdk| sdk.name).unwrap_or_default();

    for result in &run.results {
        let outcome = &result.outcome;
        let phase: Option<&str> = outcome.phase.map(Into::into);
        let seconds = outcome.seconds.map(|seconds| seconds.to_string());
        let row = [
            result.case.as_str(),
            outcome.status.into(),
            phase.unwrap_or_default(),
            stack.device_name.trim(),
            stack.driver(),
            &sdk_name,
            &stack.os,
            &run.machine,
            &started,
            seconds.as_deref().unwrap_or_default(),
            outcome.message.as_deref().unwrap_or_default(),
            result.revision.as_str(),
            run.id.as_str(),
            if run.reference { "true" } else { "false" },
        ];
        write_row(table, row)?;
    }
    Ok(())
}

/// Writes a row for each case, with a column for each stack.
pub fn write_matrix(matrix: &Matrix, out: impl Write) -> Result<()> {
    let mut table = csv::Writer::from_writer(out);

    let names = StackNames::with(matrix.columns(), LineageColumn::export_name);
    let stack_headings = matrix.columns().map(|stack| names.of(stack.column));
    write_row(
        &mut table,
        ["case", "title"].into_iter().chain(stack_headings),
    )?;

    let column_count = matrix.column_count();
    for row in &matrix.rows {
        let id_and_title = [row.case.as_str(), matrix.history.title(row.case)];
        let statuses = row.entries(column_count).map(|entry| match entry {
            Some(entry) if entry.is_outdated => {
                format!("{} (older revision)", entry.cell.status_word())
            }
            Some(entry) => entry.cell.status_word().to_owned(),
            None => String::new(),
        });
        let statuses = Vec::from_iter(statuses);
        write_row(
            &mut table,
            id_and_title
                .into_iter()
                .chain(statuses.iter().map(String::as_str)),
        )?;
    }
    Ok(table.flush()?)
}

fn write_row<'a>(
    table: &mut csv::Writer<impl Write>,
    fields: impl IntoIterator<Item = &'a str>,
) -> io::Result<()> {
    let fields = fields.into_iter().map(escape_formula);
    table.write_record(fields).map_err(into_io_error)
}

/// Puts a quote before a field that a spreadsheet would otherwise run as a formula.
fn escape_formula(field: &str) -> String {
    let starts_like_a_formula =
        field.starts_with(['\t', '\r']) || field.trim_start().starts_with(['=', '+', '-', '@']);
    if starts_like_a_formula {
        format!("'{field}")
    } else {
        field.to_owned()
    }
}

/// The csv crate's own conversion hides the kind of an IO error, such as a closed pipe.
fn into_io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
