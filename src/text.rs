//! Small helpers that match and word text, for every layer.

use std::{borrow::Borrow, fmt::Display};

use itertools::Itertools;

/// Returns a regular expression that is compiled once, on first use.
///
/// `pattern!("a+")` matches a `str`, and `pattern!(bytes "a+")` matches text that need not be UTF-8.
macro_rules! pattern {
    (bytes $source:expr) => {
        pattern!(@regex::bytes::Regex, $source)
    };
    (@$regex:ty, $source:expr) => {{
        static PATTERN: std::sync::LazyLock<$regex> =
            std::sync::LazyLock::new(|| <$regex>::new($source).expect("the pattern is valid"));
        &*PATTERN
    }};
    ($source:expr) => {
        pattern!(@regex::Regex, $source)
    };
}
pub(crate) use pattern;

/// Writes a number with its noun, as in `1 case` or `2 cases`.
///
/// It takes `Borrow` because templates pass their fields by reference.
pub fn count(number: impl Borrow<usize>, noun: &str) -> String {
    match *number.borrow() {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// Lists up to `limit` items and counts the rest, as in `a, b and 3 more`.
pub fn list_at_most(items: &[impl Display], limit: usize) -> String {
    let listed = items.iter().take(limit).join(", ");
    if items.len() > limit {
        format!("{listed} and {} more", items.len() - limit)
    } else {
        listed
    }
}

/// Returns the text, or as much of its start as has `max_bytes` and then an ellipsis.
pub fn shortened(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(max_bytes)])
}

/// Keeps only the letters, in lower case. That strips a name of its version: `Catalyst 10.3` becomes
/// `catalyst`.
pub fn lowercase_letters(text: &str) -> String {
    let letters = text.replace(|character: char| !character.is_alphabetic(), "");
    letters.to_lowercase()
}

/// Leaves out colour codes, and puts a space for each other control character and non-character,
/// since XML cannot write most of them.
pub fn valid_in_xml(text: &str) -> String {
    let is_invalid =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    console::strip_ansi_codes(text).replace(is_invalid, " ")
}

/// Returns a pasted line without its indentation, a reply's `>`, and the time stamp of a CI log.
pub fn unquoted(line: &str) -> &str {
    let margin = pattern!(r"^[\s>]*(?:\d{4}-\d\d-\d\dT[\d:.]+Z\s+)?");
    let start = margin.find(line).map_or(0, |found| found.end());
    line[start..].trim_end()
}
