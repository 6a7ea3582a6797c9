//! Compares a device's memory with what a correct driver leaves there.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Data, Element, Tolerance, Values};
use crate::model::{Difference, Mismatch, is_default};

/// A mismatch lists at most this many wrong values.
const MAX_LISTED: usize = 16;

/// The values that a buffer or an image must hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExpectedValues {
    pub data: Data,
    /// These contents are legal too. Each has the same layout and length as `data`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alternatives: Vec<Data>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tolerance: Tolerance,
    /// If this is set, both sides are first sorted by their bits. All scalars must have one type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub any_order: bool,
    /// If this is set, the memory must not match, as with piglit's `expect_test_fail`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inverted: bool,
}

/// The expected and the actual bits of one scalar.
struct ScalarPair {
    element: Element,
    expected: u64,
    actual: u64,
}

/// The scalars in which the memory differs from one of its legal contents.
struct WrongValues {
    count: usize,
    listed: Vec<Difference>,
}

impl ExpectedValues {
    /// Expects these values, in this order and with no tolerance.
    pub fn exactly(data: Data) -> Self {
        Self {
            data,
            alternatives: Vec::new(),
            tolerance: Tolerance::Exact,
            any_order: false,
            inverted: false,
        }
    }

    /// Returns `None` if `actual` passes, or else how it differs from the closest legal contents.
    ///
    /// `actual` was read from `offset` bytes into the memory that `subject` names. The indexes in
    /// the mismatch count from the start of that memory.
    pub fn compare(&self, subject: &str, offset: usize, actual: &[u8]) -> Option<Mismatch> {
        let mut wrong = self.wrong_values(&self.data, actual);
        for alternative in &self.alternatives {
            let wrong_for_alternative = self.wrong_values(alternative, actual);
            if wrong_for_alternative.count < wrong.count {
                wrong = wrong_for_alternative;
            }
        }

        let matches = wrong.count == 0;
        let passes = if self.inverted { !matches } else { matches };
        if passes {
            return None;
        }

        let layout = &self.data.layout;
        for difference in &mut wrong.listed {
            let items_before = offset / layout.size();
            difference.index += items_before * layout.scalar_count();
        }
        Some(Mismatch::Values {
            subject: subject.to_owned(),
            compared: self.data.len * layout.scalar_count(),
            wrong: wrong.count,
            first: wrong.listed,
        })
    }

    fn wrong_values(&self, expected: &Data, actual: &[u8]) -> WrongValues {
        if self.any_order {
            self.find_wrong_pairs(sorted_pairs(expected, actual))
        } else {
            self.find_wrong_pairs(pairs_in_order(expected, actual))
        }
    }

    fn find_wrong_pairs(&self, pairs: impl Iterator<Item = ScalarPair>) -> WrongValues {
        let mut count = 0;
        let mut listed = Vec::new();
        for (index, pair) in pairs.enumerate() {
            let element = pair.element;
            if self.tolerance.accepts(element, pair.expected, pair.actual) {
                continue;
            }

            count += 1;
            if listed.len() < MAX_LISTED {
                listed.push(Difference {
                    index,
                    expected: element.format_value(pair.expected),
                    actual: element.format_value(pair.actual),
                });
            }
        }
        WrongValues { count, listed }
    }
}

/// Compares large memory piece by piece. Large values have no alternatives, and one order.
pub struct PiecewiseComparison<'a> {
    expected: &'a ExpectedValues,
    /// The expected values start this many bytes into the memory.
    offset: usize,
    wrong: WrongValues,
}

impl<'a> PiecewiseComparison<'a> {
    pub fn new(expected: &'a ExpectedValues, offset: usize) -> Self {
        let wrong = WrongValues {
            count: 0,
            listed: Vec::new(),
        };
        Self {
            expected,
            offset,
            wrong,
        }
    }

    /// Compares these of the expected items with the start of `actual`.
    pub fn add(&mut self, items: Range<usize>, actual: &[u8]) {
        let layout = &self.expected.data.layout;
        let bytes = self.expected.data.bytes_of(items.clone());
        if actual.starts_with(&bytes) {
            return;
        }

        let piece = Data {
            layout: layout.clone(),
            len: items.len(),
            values: Values::Raw(bytes.into()),
        };
        let wrong = self.expected.wrong_values(&piece, actual);
        self.wrong.count += wrong.count;

        let items_before = self.offset / layout.size() + items.start;
        for mut difference in wrong.listed {
            difference.index += items_before * layout.scalar_count();
            self.wrong.listed.push(difference);
        }
        self.wrong.listed.truncate(MAX_LISTED);
    }

    /// Returns `None` if every piece has passed.
    pub fn into_mismatch(self, subject: &str) -> Option<Mismatch> {
        if self.wrong.count == 0 {
            return None;
        }
        let data = &self.expected.data;
        Some(Mismatch::Values {
            subject: subject.to_owned(),
            compared: data.len * data.layout.scalar_count(),
            wrong: self.wrong.count,
            first: self.wrong.listed,
        })
    }
}

/// Pairs each expected scalar with the one at the same offset of `actual`.
fn pairs_in_order(expected: &Data, actual: &[u8]) -> impl Iterator<Item = ScalarPair> {
    expected.scalars().map(|scalar| ScalarPair {
        element: scalar.element,
        expected: scalar.bits,
        actual: scalar.element.bits_at_start_of(&actual[scalar.offset..]),
    })
}

/// Sorts the scalars of each side by their bits, and pairs them in that order.
fn sorted_pairs(expected: &Data, actual: &[u8]) -> impl Iterator<Item = ScalarPair> {
    let (mut expected_bits, mut actual_bits): (Vec<_>, Vec<_>) = pairs_in_order(expected, actual)
        .map(|pair| (pair.expected, pair.actual))
        .unzip();
    expected_bits.sort_unstable();
    actual_bits.sort_unstable();

    let layout = &expected.layout;
    std::iter::zip(expected_bits, actual_bits).map(|(expected, actual)| ScalarPair {
        element: layout.first_element(),
        expected,
        actual,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::plan::Layout;

    fn ints(values: &[u64]) -> Data {
        Data {
            layout: Layout::scalar(Element::Int),
            len: values.len(),
            values: Values::Cycle(values.to_vec()),
        }
    }

    fn passes(expected: &ExpectedValues, actual: &[u64]) -> bool {
        let mismatch = expected.compare("out", 0, &ints(actual).to_bytes());
        mismatch.is_none()
    }

    #[test]
    fn a_mismatch_counts_indices_from_the_start_of_the_buffer() {
        let expected = ExpectedValues::exactly(ints(&[1, 2]));
        let mismatch = expected.compare("out", 8, &ints(&[1, 5]).to_bytes());

        let difference = Difference {
            index: 3,
            expected: "2".into(),
            actual: "5".into(),
        };
        assert_eq!(
            mismatch,
            Some(Mismatch::Values {
                subject: "out".into(),
                compared: 2,
                wrong: 1,
                first: vec![difference],
            })
        );
    }

    #[test]
    fn any_legal_outcome_passes_but_no_mix_of_them() {
        let expected = ExpectedValues {
            alternatives: vec![ints(&[3, 4])],
            ..ExpectedValues::exactly(ints(&[1, 2]))
        };
        assert!(passes(&expected, &[3, 4]));
        assert!(!passes(&expected, &[1, 4]));
    }

    #[test]
    fn any_order_still_counts_repeats() {
        let expected = ExpectedValues {
            any_order: true,
            ..ExpectedValues::exactly(ints(&[1, 2, 2]))
        };
        assert!(passes(&expected, &[2, 1, 2]));
        assert!(!passes(&expected, &[2, 1, 1]));
    }
}
