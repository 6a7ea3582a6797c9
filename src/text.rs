//! Matching and wording text, for every layer.

use std::{borrow::Borrow, fmt::Display};

/// A regular expression that is compiled once. With `bytes`, for text that need not be UTF-8.
macro_rules! pattern {
    (bytes $text:expr) => {
        pattern!(@regex::bytes::Regex, $text)
    };
    (@$kind:ty, $text:expr) => {{
        static PATTERN: std::sync::LazyLock<$kind> =
            std::sync::LazyLock::new(|| <$kind>::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
    ($text:expr) => {
        pattern!(@regex::Regex, $text)
    };
}
pub(crate) use pattern;

/// `1 case`, `2 cases`
pub fn count(number: impl Borrow<usize>, noun: &str) -> String {
    let number = *number.borrow();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b and 3 more`
pub fn some_of(all: &[impl Display], most: usize) -> String {
    let more = if all.len() > most {
        format!(" and {} more", all.len() - most)
    } else {
        String::new()
    };
    format!("{}{more}", itertools::join(all.iter().take(most), ", "))
}

/// A name without its version: `Catalyst 10.3` is `catalyst`.
pub fn letters(text: &str) -> String {
    text.replace(|c: char| !c.is_alphabetic(), "")
        .to_lowercase()
}
