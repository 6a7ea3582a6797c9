//! What is wrong with a case file, and where.

use std::fmt;

use itertools::Itertools;

/// A mistake in a file whose name the reader of its text does not know.
#[derive(Debug, PartialEq, Eq)]
pub struct Problem {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl Problem {
    pub fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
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
        Self { file: file.to_string(), line: None, message: message.to_string() }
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
            all => write!(f, "{} case files have mistakes:\n{}", all.len(), all.iter().join("\n")),
        }
    }
}

/// "unknown key `x`; did you mean `y`?"
pub fn unknown<'a>(what: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let likeness = |name: &&str| strsim::jaro_winkler(&given.to_lowercase(), &name.to_lowercase());
    match known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("unknown {what} `{given}`; did you mean `{nearest}`?"),
        None => format!("unknown {what} `{given}`"),
    }
}
