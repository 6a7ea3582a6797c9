//! Comparing a device's memory with what a correct driver leaves there.

use serde::{Deserialize, Serialize};

use super::{Data, Element};
use crate::model::{Difference, Mismatch, is_default};

/// How many wrong values a mismatch lists.
const LISTED: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expected {
    pub data: Data,
    /// Other legal outcomes, of the same layout and length.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alternatives: Vec<Data>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tolerance: Tolerance,
    /// The scalars, all of one type, are sorted by their bits on both sides first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub any_order: bool,
    /// The memory must not match: piglit's `expect_test_fail`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inverted: bool,
}

/// Under each of these any NaN equals any NaN, −0 equals +0, and an infinity equals only itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tolerance {
    #[default]
    Exact,
    /// Floats may be this many representable values apart.
    Ulp(u64),
    /// Floats may differ by this many times the gap between the expected value and its neighbour
    /// away from zero, which is what piglit calls ulp.
    Gaps(f64),
    /// Integers and floats may differ by this much.
    Absolute(f64),
}

impl Tolerance {
    pub fn accepts(self, element: Element, expected: u64, actual: u64) -> bool {
        if !element.is_float() {
            let distance = element.integer(expected).abs_diff(element.integer(actual));
            return distance == 0
                || matches!(self, Self::Absolute(most) if distance as f64 <= most);
        }
        let (wanted, got) = (element.float(expected), element.float(actual));
        if !wanted.is_finite() || !got.is_finite() {
            return wanted == got || wanted.is_nan() && got.is_nan();
        }
        let sign = 1 << (8 * element.size() - 1);
        let rank = |bits: u64| {
            if bits & sign == 0 {
                i128::from(bits)
            } else {
                -i128::from(bits & !sign)
            }
        };
        match self {
            Self::Exact => wanted == got,
            Self::Ulp(most) => rank(expected).abs_diff(rank(actual)) <= most.into(),
            Self::Gaps(most) => {
                // The largest finite value has no finite neighbour above; the gap below it is as wide.
                let above = element.float(expected + 1);
                let neighbour = if above.is_finite() {
                    above
                } else {
                    element.float(expected - 1)
                };
                (wanted - got).abs() <= most * (neighbour - wanted).abs()
            }
            Self::Absolute(most) => (wanted - got).abs() <= most,
        }
    }
}

impl Expected {
    pub fn exactly(data: Data) -> Self {
        Self {
            data,
            alternatives: Vec::new(),
            tolerance: Tolerance::Exact,
            any_order: false,
            inverted: false,
        }
    }

    /// `actual` was read from `offset` bytes into the memory; indices count from the memory's start.
    pub fn compare(&self, subject: &str, offset: usize, actual: &[u8]) -> Option<Mismatch> {
        let (wrong, mut first) = std::iter::once(&self.data)
            .chain(&self.alternatives)
            .map(|legal| self.differences(legal, actual))
            .min_by_key(|(wrong, _)| *wrong)?;
        let layout = &self.data.layout;
        for difference in &mut first {
            difference.index += offset / layout.size() * layout.scalars();
        }
        ((wrong > 0) != self.inverted).then(|| Mismatch::Values {
            subject: subject.to_owned(),
            compared: self.data.len * layout.scalars(),
            wrong,
            first,
        })
    }

    fn differences(&self, legal: &Data, actual: &[u8]) -> (usize, Vec<Difference>) {
        let pairs = legal.scalars().map(|(element, offset, wanted)| {
            let mut got = [0; 8];
            got[..element.size()].copy_from_slice(&actual[offset..][..element.size()]);
            (element, wanted, u64::from_le_bytes(got))
        });
        if !self.any_order {
            return self.tally(pairs);
        }
        let (mut wanted, mut got): (Vec<_>, Vec<_>) =
            pairs.map(|(_, wanted, got)| (wanted, got)).unzip();
        wanted.sort_unstable();
        got.sort_unstable();
        self.tally(
            wanted
                .into_iter()
                .zip(got)
                .map(|(wanted, got)| (legal.layout.0[0].0, wanted, got)),
        )
    }

    fn tally(&self, pairs: impl Iterator<Item = (Element, u64, u64)>) -> (usize, Vec<Difference>) {
        let mut wrong = pairs
            .enumerate()
            .filter(|(_, (element, wanted, got))| !self.tolerance.accepts(*element, *wanted, *got));
        let first: Vec<_> = wrong
            .by_ref()
            .take(LISTED)
            .map(|(index, (element, wanted, got))| Difference {
                index,
                expected: element.show(wanted),
                actual: element.show(got),
            })
            .collect();
        (first.len() + wrong.count(), first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::plan::{Layout, Values};

    fn accepts(tolerance: Tolerance, expected: f32, actual: f32) -> bool {
        tolerance.accepts(
            Element::Float,
            expected.to_bits().into(),
            actual.to_bits().into(),
        )
    }

    fn ints(values: &[u64]) -> Data {
        Data {
            layout: Layout::scalar(Element::Int),
            len: values.len(),
            values: Values::Cycle(values.to_vec()),
        }
    }

    #[test]
    fn special_floats_equal_only_their_like() {
        for tolerance in [
            Tolerance::Exact,
            Tolerance::Ulp(4),
            Tolerance::Gaps(4.0),
            Tolerance::Absolute(1e30),
        ] {
            assert!(accepts(tolerance, f32::NAN, -f32::NAN));
            assert!(accepts(tolerance, 0.0, -0.0));
            assert!(accepts(tolerance, f32::INFINITY, f32::INFINITY));
            assert!(!accepts(tolerance, f32::INFINITY, f32::MAX));
            assert!(!accepts(tolerance, f32::MAX, f32::INFINITY));
            assert!(!accepts(tolerance, f32::INFINITY, f32::NEG_INFINITY));
            assert!(!accepts(tolerance, f32::NAN, 1.0));
        }
    }

    #[test]
    fn ulp_counts_steps_and_gaps_measure_away_from_zero() {
        let from_one = |steps: i32| f32::from_bits(1.0_f32.to_bits().wrapping_add_signed(steps));
        let range = |tolerance| {
            (-6..=6)
                .filter(|steps| accepts(tolerance, 1.0, from_one(*steps)))
                .collect::<Vec<_>>()
        };
        assert_eq!(range(Tolerance::Ulp(2)), [-2, -1, 0, 1, 2]);
        assert_eq!(range(Tolerance::Gaps(2.0)), [-4, -3, -2, -1, 0, 1, 2]);
        assert!(accepts(
            Tolerance::Ulp(2),
            f32::from_bits(1),
            -f32::from_bits(1)
        ));
    }

    #[test]
    fn a_mismatch_counts_indices_from_the_start_of_the_buffer() {
        let mismatch =
            Expected::exactly(ints(&[1, 2])).compare("out", 8, &ints(&[1, 5]).to_bytes());
        let first = vec![Difference {
            index: 3,
            expected: "2".into(),
            actual: "5".into(),
        }];
        assert_eq!(
            mismatch,
            Some(Mismatch::Values {
                subject: "out".into(),
                compared: 2,
                wrong: 1,
                first
            })
        );
    }

    #[test]
    fn any_legal_outcome_passes_but_no_mix_of_them() {
        let expected = Expected {
            alternatives: vec![ints(&[3, 4])],
            ..Expected::exactly(ints(&[1, 2]))
        };
        assert_eq!(expected.compare("out", 0, &ints(&[3, 4]).to_bytes()), None);
        assert!(
            expected
                .compare("out", 0, &ints(&[1, 4]).to_bytes())
                .is_some()
        );
    }

    #[test]
    fn any_order_still_counts_repeats() {
        let expected = Expected {
            any_order: true,
            ..Expected::exactly(ints(&[1, 2, 2]))
        };
        assert_eq!(
            expected.compare("out", 0, &ints(&[2, 1, 2]).to_bytes()),
            None
        );
        assert!(
            expected
                .compare("out", 0, &ints(&[2, 1, 1]).to_bytes())
                .is_some()
        );
    }
}
