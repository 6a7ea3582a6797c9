//! Data goes to stdout, and messages to stderr.

use std::{
    fmt::Display,
    io::{self, Write},
};

use comfy_table::{Table, presets};
use console::style;
use serde::Serialize;

use crate::model::Status;

/// One line of data.
pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// One line of JSON Lines.
pub fn json(value: &impl Serialize) -> io::Result<()> {
    line(serde_json::to_string(value)?)
}

/// Columns under a heading row; nothing where there are no rows.
pub fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(heading.map(str::to_uppercase));
    table.add_rows(rows.into_iter().map(|row| row.map(|cell| printable(&cell))));
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    if table.is_empty() {
        Ok(())
    } else {
        line(table.trim_fmt())
    }
}

/// Text from a driver or a file, without the control characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// A message for the person at the terminal. If stderr is closed there is nobody to tell.
pub fn note(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}

pub fn warning(text: impl Display) {
    note(format_args!(
        "{} {}",
        style("warning:").yellow().bold().for_stderr(),
        printable(&text.to_string())
    ));
}

pub fn error(text: impl Display) {
    note(format_args!(
        "{} {}",
        style("error:").red().bold().for_stderr(),
        printable(&text.to_string())
    ));
}

/// Whether the error is only that stdout's reader has seen enough, as `head` does.
pub fn reader_left(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// For stderr, in its colour and padded to one width.
pub fn status(status: Status) -> impl Display {
    let word = style(format!("{status:<7}")).bold().for_stderr();
    match status {
        Status::Pass => word.green(),
        Status::Fail | Status::Crash => word.red(),
        Status::Hang => word.magenta(),
        Status::Skip | Status::Blocked => word.yellow(),
    }
}
