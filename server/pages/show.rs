//! Words values for the templates.
//!
//! Askama passes fields by reference and other expressions by value, so some functions take `Borrow`.

use std::borrow::Borrow;

use chrono::{DateTime, Utc};
use itertools::Itertools;

pub use crate::text::count;
use crate::{
    analysis::{PromiseState, Times, columns::condition_changes},
    model::{Conclusion, Conditions},
    text,
};

const MAX_LINE_BYTES: usize = 300;

/// Writes a date as in `2 Mar 2026`.
pub fn day(time: impl Borrow<DateTime<Utc>>) -> String {
    time.borrow().format("%-d %b %Y").to_string()
}

/// Writes a time as in `2 Mar 2026, 10:00 UTC`.
pub fn day_and_time(time: impl Borrow<DateTime<Utc>>) -> String {
    time.borrow().format("%-d %b %Y, %H:%M UTC").to_string()
}

/// Writes a number of seconds in the unit that suits its size.
pub fn duration(seconds: impl Borrow<f64>) -> String {
    let seconds = *seconds.borrow();
    match seconds {
        ..0.001 => format!("{:.0} µs", seconds * 1e6),
        ..0.01 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}

/// Returns an empty text if nothing was timed.
pub fn typical_duration(times: &Times) -> String {
    times.typical_seconds().map(duration).unwrap_or_default()
}

/// Lists the limits as in `address space limit 4 GiB, stack limit 8 MiB`.
pub fn process_limits(conditions: &Conditions) -> String {
    let mut limits = conditions.limits.iter().map(|(key, value)| {
        let name = condition_changes::limit_name(key);
        let amount = condition_changes::limit_amount(key, *value);
        format!("{name} {amount}")
    });
    limits.join(", ")
}

/// Returns the start of a text for one line of a list, without a terminal's colour codes.
pub fn one_line(text: impl AsRef<str>) -> String {
    text::shortened(&text::valid_in_xml(text.as_ref()), MAX_LINE_BYTES)
}

/// Drops the backticks that are meant for a terminal.
pub fn plain(text: impl ToString) -> String {
    text.to_string().replace('`', "")
}

pub fn without_colours(text: &str) -> String {
    console::strip_ansi_codes(text).into_owned()
}

/// Returns the CSS class that colours the state of a vendor's promise.
pub fn promise_class(state: &PromiseState) -> &'static str {
    match state {
        PromiseState::SeenFixed(_) => "good",
        PromiseState::StillFailing(_) => "bad",
        PromiseState::Waiting | PromiseState::Promised(_) => "warn",
    }
}

/// Returns the CSS class of the status whose colour a diagnosis borrows.
pub fn conclusion_class(conclusion: &Conclusion) -> &'static str {
    match conclusion {
        Conclusion::Driver => "fail",
        Conclusion::Application => "hang",
        Conclusion::NoFault => "pass",
        Conclusion::Undecided => "skip",
    }
}

/// Puts the first letter in upper case and, unlike askama's filter, leaves the others as they are.
pub fn capitalized(text: impl ToString) -> String {
    let text = text.to_string();
    let mut characters = text.chars();
    match characters.next() {
        Some(first) => first.to_uppercase().chain(characters).collect(),
        None => String::new(),
    }
}
