//! Tables for spreadsheets.

use std::{borrow::Cow, io::Write};

use anyhow::Result;

use super::Export;
use crate::analysis::{queries::matrix::Matrix, vendors};

struct Table<W: Write>(csv::Writer<W>);

impl<W: Write> Table<W> {
    fn row<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>) -> std::io::Result<()> {
        let cells = cells.into_iter().map(|cell| inert(cell).into_owned());
        // The library's own conversion hides the kind of an IO error, such as a closed pipe.
        self.0
            .write_record(cells)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => std::io::Error::other(format!("{other:?}")),
            })
    }
}

/// A spreadsheet would take a cell that starts like a formula for one.
fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

pub fn results(export: &Export, out: impl Write) -> Result<()> {
    let mut table = Table(csv::Writer::from_writer(out));
    table.row(
        "case status phase device driver sdk os machine started seconds message revision run"
            .split(' '),
    )?;
    export.each_run(false, |_, run| {
        let (stack, started) = (&run.stack, run.started.to_rfc3339());
        let sdk = vendors::identify(stack)
            .sdk
            .map(|sdk| sdk.name)
            .unwrap_or_default();
        for result in &run.results {
            let outcome = &result.outcome;
            let seconds = outcome
                .seconds
                .map(|seconds| seconds.to_string())
                .unwrap_or_default();
            table.row([
                result.case.as_str(),
                outcome.status.into(),
                outcome.phase.map_or("", Into::into),
                stack.device_name.trim(),
                stack.driver(),
                &sdk,
                &stack.os,
                &run.machine,
                &started,
                &seconds,
                outcome.message.as_deref().unwrap_or_default(),
                result.revision.as_str(),
                run.id.as_str(),
            ])?;
        }
        Ok(())
    })?;
    Ok(table.0.flush()?)
}

pub fn matrix(matrix: &Matrix, out: impl Write) -> Result<()> {
    let mut table = Table(csv::Writer::from_writer(out));
    let names: Vec<_> = matrix
        .columns()
        .map(|(lineage, it)| format!("{}: {}", lineage.name(), lineage.label(it)))
        .collect();
    table.row(
        ["case", "title"]
            .into_iter()
            .chain(names.iter().map(String::as_str)),
    )?;
    for row in &matrix.rows {
        let looks = row
            .spots
            .iter()
            .map(|spot| spot.map_or("", |spot| spot.cell.look()));
        table.row(
            [row.case.as_str(), matrix.history.title(row.case)]
                .into_iter()
                .chain(looks),
        )?;
    }
    Ok(table.0.flush()?)
}
