//! How far a computed value may be from the expected one.

use serde::{Deserialize, Serialize};

use super::Element;

/// The allowed distance between two values.
///
/// Under every tolerance, any NaN equals any NaN, −0 equals +0, and an infinity equals only itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tolerance {
    #[default]
    Exact,
    /// Floats may be this many representable values apart.
    Ulp(u64),
    /// Floats may differ by this many times the gap between the expected value and its neighbour
    /// away from zero. This is what piglit calls ulp.
    Gaps(f64),
    /// Integers and floats may differ by this much.
    Absolute(f64),
}

impl Tolerance {
    /// Returns whether two values of the type `element` are close enough.
    pub fn accepts(self, element: Element, expected_bits: u64, actual_bits: u64) -> bool {
        if element.is_float() {
            self.accepts_float(element, expected_bits, actual_bits)
        } else {
            self.accepts_integer(
                element.integer_of_bits(expected_bits),
                element.integer_of_bits(actual_bits),
            )
        }
    }

    fn accepts_integer(self, expected: i128, actual: i128) -> bool {
        if expected == actual {
            return true;
        }
        match self {
            Self::Absolute(max_distance) => expected.abs_diff(actual) as f64 <= max_distance,
            Self::Exact | Self::Ulp(_) | Self::Gaps(_) => false,
        }
    }

    fn accepts_float(self, element: Element, expected_bits: u64, actual_bits: u64) -> bool {
        let expected = element.float_of_bits(expected_bits);
        let actual = element.float_of_bits(actual_bits);
        if !expected.is_finite() || !actual.is_finite() {
            let both_are_nan = expected.is_nan() && actual.is_nan();
            return expected == actual || both_are_nan;
        }

        let distance = (expected - actual).abs();
        match self {
            Self::Exact => expected == actual,
            Self::Ulp(max_steps) => {
                let expected_step = steps_from_zero(element, expected_bits);
                let actual_step = steps_from_zero(element, actual_bits);
                expected_step.abs_diff(actual_step) <= max_steps.into()
            }
            Self::Gaps(max_gaps) => distance <= max_gaps * gap_to_neighbour(element, expected_bits),
            Self::Absolute(max_distance) => distance <= max_distance,
        }
    }
}

/// Returns how many representable values a finite float is above zero, or below if negative.
fn steps_from_zero(element: Element, bits: u64) -> i128 {
    let sign_bit = 1 << (8 * element.size() - 1);
    let magnitude = i128::from(bits & !sign_bit);
    if bits & sign_bit == 0 {
        magnitude
    } else {
        -magnitude
    }
}

/// Returns the distance from a finite float to the next one away from zero.
fn gap_to_neighbour(element: Element, bits: u64) -> f64 {
    let mut neighbour = element.float_of_bits(bits + 1);
    if !neighbour.is_finite() {
        // The largest finite value has no finite neighbour above, but the gap below it is as wide.
        neighbour = element.float_of_bits(bits - 1);
    }
    (neighbour - element.float_of_bits(bits)).abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(tolerance: Tolerance, expected: f32, actual: f32) -> bool {
        tolerance.accepts(
            Element::Float,
            expected.to_bits().into(),
            actual.to_bits().into(),
        )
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
        let accepted_steps = |tolerance| {
            (-6..=6)
                .filter(|steps| accepts(tolerance, 1.0, from_one(*steps)))
                .collect::<Vec<_>>()
        };
        assert_eq!(accepted_steps(Tolerance::Ulp(2)), [-2, -1, 0, 1, 2]);
        assert_eq!(
            accepted_steps(Tolerance::Gaps(2.0)),
            [-4, -3, -2, -1, 0, 1, 2]
        );
        assert!(accepts(
            Tolerance::Ulp(2),
            f32::from_bits(1),
            -f32::from_bits(1)
        ));
    }
}
