//! Says what is wrong with a case file, and where.

use std::fmt;

use itertools::Itertools;

/// A mistake at one line of a text. The parser of a format does not know the file's path.
#[derive(Debug, PartialEq, Eq)]
pub struct LineError {
    /// The first line is 1.
    pub line: usize,
    pub message: String,
}

impl LineError {
    pub fn new(line: usize, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
        }
    }

    pub fn in_file(self, file: &str) -> CaseError {
        CaseError {
            file: file.to_owned(),
            line: Some(self.line),
            message: self.message,
        }
    }
}

/// The reason why one file cannot be loaded as a case.
#[derive(Debug, thiserror::Error)]
pub struct CaseError {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl CaseError {
    /// Makes an error about a file as a whole, which names no line.
    pub(super) fn of_file(file: impl fmt::Display, message: impl Into<String>) -> Self {
        Self {
            file: file.to_string(),
            line: None,
            message: message.into(),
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

/// The errors of all bad files at once, so that the user can mend them in one round.
#[derive(Debug, thiserror::Error)]
pub struct CorpusError {
    pub errors: Vec<CaseError>,
}

impl fmt::Display for CorpusError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = self.errors.as_slice() {
            return only.fmt(f);
        }
        let count = self.errors.len();
        let lines = self.errors.iter().join("\n");
        write!(f, "{count} case files have mistakes:\n{lines}")
    }
}
