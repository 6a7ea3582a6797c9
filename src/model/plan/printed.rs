//! Comparing what `printf` wrote with what a correct driver writes.

use bstr::ByteSlice;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::model::{Bytes, is_default};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedStdout {
    /// The legal outputs: at least one.
    pub any_of: Vec<Bytes>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub matching: Matching,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Matching {
    #[default]
    Exact,
    /// The same lines, each with its line end, in any order.
    AnyOrder,
    /// The same bytes in any order, since work-items that print at once may be interleaved anywhere.
    Interleaved,
}

impl ExpectedStdout {
    pub fn accepts(&self, actual: &[u8]) -> bool {
        self.any_of.iter().any(|legal| match self.matching {
            Matching::Exact => **legal == *actual,
            Matching::AnyOrder => legal
                .lines_with_terminator()
                .sorted()
                .eq(actual.lines_with_terminator().sorted()),
            Matching::Interleaved => legal.iter().counts() == actual.iter().counts(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_matching_allows_only_its_own_freedom() {
        let accepted = |matching| {
            let printed = ExpectedStdout {
                any_of: vec!["ab\ncd\n".into()],
                matching,
            };
            ["ab\ncd\n", "cd\nab\n", "ac\nbd\n", "ab\ncd", "ab\n"]
                .map(|actual| printed.accepts(actual.as_bytes()))
        };
        assert_eq!(
            accepted(Matching::Exact),
            [true, false, false, false, false]
        );
        assert_eq!(
            accepted(Matching::AnyOrder),
            [true, true, false, false, false]
        );
        assert_eq!(
            accepted(Matching::Interleaved),
            [true, true, true, false, false]
        );
    }
}
