//! Builds the invented histories that the tests in this folder read.
//!
//! Results are written as one letter each: `P`ass, `F`ail, `H`ang, `C`rash, `S`kip, `B`locked, or
//! `f` for a pass after a failed attempt.

mod cells;
mod columns;
mod conditions;
mod faults;
mod gate;
mod lineages;
mod marks;
mod random_histories;
mod slowdowns;

use std::sync::Arc;

use chrono::{DateTime, Utc};
use itertools::Itertools;

use super::{queries::fault_description::describe_fault, *};
use crate::model::{RunNo, Stack, StackNo, Status};

/// Invented time passes in periods of this many seconds, and a result takes one second.
const SECONDS_PER_PERIOD: i64 = 1000;

fn start_of(period: i64) -> DateTime<Utc> {
    DateTime::from_timestamp(period * SECONDS_PER_PERIOD, 0).unwrap()
}

/// Returns a result for each letter, one after the other from the start of the period.
fn results(letters: &str, period: i64) -> Vec<ResultSummary> {
    let seconds = period * SECONDS_PER_PERIOD..;
    letters
        .chars()
        .zip(seconds)
        .map(|(letter, second)| result(letter, second))
        .collect()
}

fn result(letter: char, second: i64) -> ResultSummary {
    let status = match letter {
        'P' | 'f' => Status::Pass,
        'F' => Status::Fail,
        'H' => Status::Hang,
        'C' => Status::Crash,
        'S' => Status::Skip,
        'B' => Status::Blocked,
        _ => panic!("`{letter}` stands for no result"),
    };
    ResultSummary {
        result: ResultRef {
            at: DateTime::from_timestamp(second, 0).unwrap(),
            run: RunNo(second),
            status,
        },
        is_flake: letter == 'f',
        lockup: None,
        build_ns: None,
        kernel_ns: None,
    }
}

/// Sums up results that are in the order of time. There must be at least one.
fn cell(case: &str, revision: &str, results: &[ResultSummary]) -> Cell {
    let mut cell = Cell::new(case.into(), revision.into(), results[0]);
    for &result in &results[1..] {
        assert!(cell.add(result));
    }
    cell
}

/// Returns the cells of a stack on which only the case `a` has run, if there is any result.
fn cells_of_one_case(results: &[ResultSummary]) -> Vec<Cell> {
    match results {
        [] => Vec::new(),
        _ => vec![cell("a", "1", results)],
    }
}

/// Makes a stack from `driver`, `driver/sdk` or `driver/sdk/os`.
fn stack(name: &str) -> Stack {
    let mut parts = name.split('/').map(String::from);
    Stack {
        platform_name: "Invented".into(),
        device_name: "Card".into(),
        driver_version: parts.next().unwrap(),
        sdk: parts.next().filter(|sdk| !sdk.is_empty()),
        os: parts.next().unwrap_or("Linux".into()),
        ..Stack::default()
    }
}

/// Makes the column of a stack that is first seen in the period with its number.
fn column(number: i64, stack: Stack, cells: Vec<Cell>) -> Column {
    Column::new(StackNo(number), stack, [start_of(number); 2], cells)
}

fn history(columns: impl IntoIterator<Item = Column>) -> History {
    let columns = columns.into_iter().map(Arc::new).collect_vec();
    History::new(&columns, Arc::default(), &History::default())
}

/// Makes the history of the case `a` from a text such as `1:PP 2:F`.
///
/// Each word is `stack:results` or `stack:results:revision`, and the words are in the order of
/// time. The stacks are numbered from 0.
fn history_of(text: &str) -> History {
    let mut columns = Vec::new();
    for (number, word) in (0..).zip(text.split(' ')) {
        let parts = word.split(':').collect_vec();
        let mut cells = cells_of_one_case(&results(parts[1], number));
        if let Some(&revision) = parts.get(2) {
            cells[0].revision = revision.into();
        }
        columns.push(column(number, stack(parts[0]), cells));
    }
    history(columns)
}

/// Returns the history with one mark on the case `a`.
fn with_mark(mut history: History, mark: Mark) -> History {
    let catalog = Catalog {
        marks: [("a".into(), vec![mark])].into(),
        ..Catalog::default()
    };
    history.catalog = Arc::new(catalog);
    history
}

/// Describes each fault of the history, with ` | ` between them.
fn described_faults(history: &History) -> String {
    history
        .faults()
        .map(|(lineage, fault)| describe_fault(lineage, fault))
        .join(" | ")
}
