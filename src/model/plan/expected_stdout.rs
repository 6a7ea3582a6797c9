//! Compares what a kernel's `printf` wrote with what it writes on a correct driver.

use bstr::ByteSlice;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::model::{Bytes, is_default};

/// What one launch must print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedStdout {
    /// Each of these outputs is legal. There is at least one.
    pub any_of: Vec<Bytes>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub matching: StdoutMatching,
}

impl ExpectedStdout {
    pub fn accepts(&self, actual: &[u8]) -> bool {
        self.any_of
            .iter()
            .any(|expected| self.matching.matches(expected, actual))
    }
}

/// How closely the printed output must follow the expected one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StdoutMatching {
    #[default]
    Exact,
    /// The lines, each with its line end, may come in any order.
    AnyOrder,
    /// The bytes may come in any order, because the output of work-items that print at the same
    /// time may be interleaved anywhere.
    Interleaved,
}

impl StdoutMatching {
    fn matches(self, expected: &[u8], actual: &[u8]) -> bool {
        match self {
            Self::Exact => expected == actual,
            Self::AnyOrder => {
                let expected_lines = expected.lines_with_terminator().sorted();
                let actual_lines = actual.lines_with_terminator().sorted();
                expected_lines.eq(actual_lines)
            }
            Self::Interleaved => expected.iter().counts() == actual.iter().counts(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_matching_allows_only_its_own_freedom() {
        let accepted = |matching| {
            let expected = ExpectedStdout {
                any_of: vec!["ab\ncd\n".into()],
                matching,
            };
            ["ab\ncd\n", "cd\nab\n", "ac\nbd\n", "ab\ncd", "ab\n"]
                .map(|actual| expected.accepts(actual.as_bytes()))
        };
        assert_eq!(
            accepted(StdoutMatching::Exact),
            [true, false, false, false, false]
        );
        assert_eq!(
            accepted(StdoutMatching::AnyOrder),
            [true, true, false, false, false]
        );
        assert_eq!(
            accepted(StdoutMatching::Interleaved),
            [true, true, true, false, false]
        );
    }
}
