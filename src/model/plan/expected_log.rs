//! What a case expects of its build log.

use std::fmt;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::model::is_default;

/// Texts that are looked for in the logs of one pass. None is empty or has a line break.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExpectedLog {
    /// Each of these texts must be in some log.
    #[serde(skip_serializing_if = "is_default")]
    pub has: Vec<String>,
    /// None of these texts may be in any log.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks: Vec<String>,
}

impl ExpectedLog {
    pub fn is_empty(&self) -> bool {
        self.has.is_empty() && self.lacks.is_empty()
    }

    /// Returns the texts of both kinds that one log holds. As a C string, it ends at its first NUL.
    pub fn texts_in(&self, log: &[u8]) -> Vec<String> {
        let end = log.find_byte(0).unwrap_or(log.len());
        let texts = self.has.iter().chain(&self.lacks);
        texts
            .filter(|text| log[..end].contains_str(text))
            .cloned()
            .collect()
    }

    /// Returns the first expectation that is not met by logs in which these texts were found.
    pub fn compare(&self, found: &[String]) -> Option<LogMismatch> {
        if let Some(text) = self.has.iter().find(|text| !found.contains(text)) {
            return Some(LogMismatch::Missing(text.clone()));
        }
        let text = self.lacks.iter().find(|text| found.contains(text))?;
        Some(LogMismatch::Forbidden(text.clone()))
    }
}

/// How a build log differs from what the case expects. It is displayed as the result's message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LogMismatch {
    Missing(String),
    Forbidden(String),
}

impl LogMismatch {
    const SUBJECT: &str = "the build log ";

    /// Returns the part of a result's message that tells of such a mismatch, if there is one.
    pub fn find_in(message: &str) -> Option<&str> {
        let start = message.find(Self::SUBJECT)?;
        Some(&message[start..])
    }
}

impl fmt::Display for LogMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::SUBJECT)?;
        match self {
            Self::Missing(text) => write!(f, "lacks {text:?}"),
            Self::Forbidden(text) => write!(f, "has {text:?}, which it must not"),
        }
    }
}
