//! How what a driver computed or printed differs from what the case expects.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A message quotes at most this many characters of a printed line.
const QUOTED_CHARACTERS: usize = 80;

/// The evidence of a wrong answer. It is displayed as one line, which becomes the result's message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Mismatch {
    /// A buffer or an image holds wrong values.
    Values {
        /// The subject names the memory, as in `argument 1 of twice`.
        subject: String,
        /// This many scalars were compared.
        compared: usize,
        /// This many of them were wrong.
        wrong: usize,
        /// These are the first few wrong values. There are none if the memory matched although the
        /// case demands that it does not.
        first: Vec<Difference>,
    },
    /// A kernel printed the wrong text.
    Stdout { expected: String, actual: String },
}

/// One scalar that has the wrong value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The index counts scalars from the start of the memory.
    pub index: usize,
    pub expected: String,
    pub actual: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Values {
                subject,
                compared,
                wrong,
                first: differences,
            } => {
                let Some(difference) = differences.first() else {
                    return write!(f, "{subject} has the values that it must not have");
                };
                write!(
                    f,
                    "{subject}: element {} is {}, expected {} ({wrong} of {compared} wrong)",
                    difference.index, difference.actual, difference.expected
                )
            }
            Self::Stdout { expected, actual } => write_first_wrong_line(f, expected, actual),
        }
    }
}

/// Quotes the first line that differs. A line that one side lacks is quoted as empty.
fn write_first_wrong_line(f: &mut fmt::Formatter<'_>, expected: &str, actual: &str) -> fmt::Result {
    let (expected_line, actual_line) = expected
        .split_inclusive('\n')
        .zip_longest(actual.split_inclusive('\n'))
        .map(|lines| lines.or("", ""))
        .find(|(expected_line, actual_line)| expected_line != actual_line)
        .unwrap_or_default();

    let expected_start: String = expected_line.chars().take(QUOTED_CHARACTERS).collect();
    let actual_start: String = actual_line.chars().take(QUOTED_CHARACTERS).collect();
    write!(f, "printed {actual_start:?}, expected {expected_start:?}")
}
