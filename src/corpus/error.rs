//! What is wrong with a case file, and where.

use std::fmt;

use itertools::Itertools;

use crate::{model::limits, text};

/// A mistake in a file whose name the reader of its text does not know.
#[derive(Debug, PartialEq, Eq)]
pub struct Problem {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl Problem {
    pub fn new(line: usize, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub struct CaseError {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl CaseError {
    pub(super) fn of_file(file: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self {
            file: file.to_string(),
            line: None,
            message: message.to_string(),
        }
    }
}

impl fmt::Display for CaseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

/// Every bad file at once, so that one round of mending is enough.
#[derive(Debug, thiserror::Error)]
pub struct CorpusError(pub Vec<CaseError>);

impl fmt::Display for CorpusError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_slice() {
            [only] => only.fmt(f),
            all => write!(
                f,
                "{} case files have mistakes:\n{}",
                all.len(),
                all.iter().join("\n")
            ),
        }
    }
}

/// A longer list of names would bury the error.
const MOST_NAMES_LISTED: usize = 40;

/// "unknown key `x`; did you mean `y`?" Where no name is near, it lists those that there are.
pub fn unknown<'a>(what: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known = known.into_iter().collect_vec();
    let unknown = format!("unknown {what} `{given}`");
    let near = known
        .iter()
        .filter_map(|name| Some((slips(given, name)?, name)));
    if let Some((_, nearest)) = near.min() {
        return format!("{unknown}; did you mean `{nearest}`?");
    }
    if known.is_empty() {
        return unknown;
    }
    let quoted = known.iter().map(|name| format!("`{name}`")).collect_vec();
    format!(
        "{unknown}; the known ones are {}",
        text::some_of(&quoted, MOST_NAMES_LISTED)
    )
}

/// How many slips of the hand turn `name` into `given`, if they are few enough to be likely.
fn slips(given: &str, name: &str) -> Option<usize> {
    let given = limits::name(given).to_lowercase();
    let name = name.to_lowercase();
    let slips = strsim::osa_distance(&given, &name);
    let shorter = given.len().min(name.len());
    let is_typo = slips <= (shorter / 3).clamp(1, 3);
    let is_part = shorter >= 3 && (name.starts_with(&given) || given.starts_with(&name));
    let lacks_prefix = name.ends_with(&format!("_{given}"));
    (is_typo || is_part || lacks_prefix).then_some(slips)
}

#[cfg(test)]
mod tests {
    use super::unknown;

    #[test]
    fn only_a_near_name_is_suggested() {
        let hint = |given| unknown("key", given, ["requires", "timeout", "len"]);
        assert_eq!(
            hint("Timeuot"),
            "unknown key `Timeuot`; did you mean `timeout`?"
        );
        assert_eq!(hint("length"), "unknown key `length`; did you mean `len`?");
        assert_eq!(
            hint("queue"),
            "unknown key `queue`; the known ones are `requires`, `timeout`, `len`"
        );
    }
}
