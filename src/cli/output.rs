//! Prints data to stdout, and messages to stderr.

use std::{
    fmt::Display,
    io::{self, Write},
};

use comfy_table::{Table, presets};
use console::style;
use serde::Serialize;

use crate::model::Status;

const COLUMN_GAP: u16 = 2;

/// Prints one line of data.
pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// Prints a value as one line of JSON.
pub fn json(value: &impl Serialize) -> io::Result<()> {
    line(serde_json::to_string(value)?)
}

/// Prints each value as one line of JSON.
pub fn json_lines(values: impl IntoIterator<Item = impl Serialize>) -> io::Result<()> {
    for value in values {
        json(&value)?;
    }
    Ok(())
}

/// Prints the rows in columns under their headings. Without rows, it prints nothing.
pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    format_table(headings, rows).map_or(Ok(()), line)
}

/// Returns `None` if there are no rows.
pub fn format_table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Option<String> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(headings.map(str::to_uppercase));
    for row in rows {
        table.add_row(row.map(|text| printable(&text)));
    }
    if table.is_empty() {
        return None;
    }

    for column in table.column_iter_mut() {
        column.set_padding((0, COLUMN_GAP));
    }
    Some(table.trim_fmt())
}

/// Replaces the control characters that a terminal would obey. Text from a driver or a file needs this.
pub fn printable(text: &str) -> String {
    let is_unprintable = |character: char| character.is_control() && character != '\n';
    text.replace(is_unprintable, " ")
}

/// Prints a message for the person at the terminal.
pub fn note(text: impl Display) {
    // If stderr is closed, there is nobody to tell.
    writeln!(io::stderr(), "{text}").ok();
}

/// Prints a warning, and makes its text [`printable`].
pub fn warning(text: impl Display) {
    let label = style("warning:").yellow().bold().for_stderr();
    note(format_args!("{label} {}", printable(&text.to_string())));
}

/// Prints an error, and makes its text [`printable`].
pub fn error(text: impl Display) {
    let label = style("error:").red().bold().for_stderr();
    note(format_args!("{label} {}", printable(&text.to_string())));
}

/// Says whether the error only means that the reader of stdout has seen enough, as `head` does.
pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let io_error = error.downcast_ref::<io::Error>();
    io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Returns the status in its colour for stderr, padded to the width of the longest status.
pub fn colored_status(status: Status) -> impl Display {
    let word = style(format!("{status:<7}")).bold().for_stderr();
    match status {
        Status::Pass => word.green(),
        Status::Fail | Status::Crash => word.red(),
        Status::Hang => word.magenta(),
        Status::Skip | Status::Blocked => word.yellow(),
    }
}
