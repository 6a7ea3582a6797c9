//! Values as pages word them.

use std::borrow::Borrow;

use chrono::{DateTime, Utc};

pub use crate::text::count;
use crate::{
    analysis::{Tally, Times, columns::condition_changes},
    model::Conditions,
};

pub fn day(at: impl Borrow<DateTime<Utc>>) -> String {
    at.borrow().format("%-d %b %Y").to_string()
}

pub fn moment(at: impl Borrow<DateTime<Utc>>) -> String {
    at.borrow().format("%-d %b %Y, %H:%M UTC").to_string()
}

pub fn seconds(seconds: impl Borrow<f64>) -> String {
    match *seconds.borrow() {
        time @ ..0.001 => format!("{:.0} µs", time * 1e6),
        time @ ..0.01 => format!("{:.1} ms", time * 1e3),
        time @ ..1.0 => format!("{:.0} ms", time * 1e3),
        time => format!("{time:.1} s"),
    }
}

pub fn typical(times: &Times) -> String {
    times.typical().map(seconds).unwrap_or_default()
}

/// `address space limit 4 GiB, stack limit 8 MiB`
pub fn process_limits(conditions: &Conditions) -> String {
    let limits = conditions.limits.iter().map(|(key, value)| {
        format!(
            "{} {}",
            condition_changes::limit_name(key),
            condition_changes::limit_amount(key, *value)
        )
    });
    itertools::join(limits, ", ")
}

pub fn sentence(text: impl AsRef<str>) -> String {
    let mut letters = text.as_ref().chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// A part of a stacked bar, in percent.
pub struct Slice {
    pub name: &'static str,
    pub start: f64,
    pub size: f64,
}

/// Failures first, so that they line up from bar to bar. The smallest part can still be seen.
pub fn slices(tally: &Tally) -> Vec<Slice> {
    let mut parts: Vec<_> = tally.parts().collect();
    parts.sort_by_key(|part| {
        ["fail", "hang", "crash", "flaky", "pass"]
            .iter()
            .take_while(|it| **it != part.0)
            .count()
    });
    let weight = |count: usize| (count as f64).max(tally.total() as f64 / 60.0);
    let (whole, mut start) = (parts.iter().map(|part| weight(part.1)).sum::<f64>(), 0.0);
    let slices = parts.into_iter().map(|(name, count)| {
        let size = (1000.0 * weight(count) / whole).round() / 10.0;
        start += size;
        Slice {
            name,
            start: ((start - size) * 10.0).round() / 10.0,
            size,
        }
    });
    slices.collect()
}
