//! Tells a wrong value from one that may only be rounded differently.

use std::iter::zip;

use crate::model::{
    Plan,
    plan::{Data, Element, RawBytes, Step, Tolerance},
};

/// A float may be off by this share of its own size, or of the usual size in its buffer.
const FLOAT_SHARE: f64 = 1e-3;
const HALF_SHARE: f64 = 2e-2;

/// How the memory that two runs of one launch leave behind differs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Difference {
    /// This many values differ by more than rounding does.
    pub wrong: usize,
    /// This many others differ at all.
    pub slightly_off: usize,
}

/// Whether the kernel computes with floats, which makes an integer that is off by one a matter of
/// rounding too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Integers,
    Floats,
}

impl Difference {
    /// Both lists hold the bytes of each of the Plan's checks.
    pub fn between(
        plan: &Plan,
        arithmetic: Arithmetic,
        reference: &[RawBytes],
        other: &[RawBytes],
    ) -> Self {
        let mut difference = Self::default();
        for (data, (reference, other)) in zip(checked_data(plan), zip(reference, other)) {
            if reference != other {
                difference.add_memory(data, arithmetic, reference, other);
            }
        }
        difference
    }

    fn add_memory(&mut self, data: &Data, arithmetic: Arithmetic, reference: &[u8], other: &[u8]) {
        // A sum that nearly cancels keeps the error of its terms, so a small value is held to the
        // size of its neighbours.
        let usual_size = data.median_float_size(reference);
        for scalar in data.scalars() {
            let element = scalar.element;
            let expected = element.bits_at_start_of(&reference[scalar.offset..]);
            let actual = element.bits_at_start_of(&other[scalar.offset..]);
            if expected == actual {
                continue;
            }

            let is_close = if element.is_float() {
                are_close_floats(element, expected, actual, usual_size)
            } else {
                let distance = element
                    .integer_of_bits(expected)
                    .abs_diff(element.integer_of_bits(actual));
                arithmetic == Arithmetic::Floats && distance == 1
            };
            if is_close {
                self.slightly_off += 1;
            } else {
                self.wrong += 1;
            }
        }
    }
}

fn checked_data(plan: &Plan) -> impl Iterator<Item = &Data> {
    plan.steps.iter().filter_map(|step| match step {
        Step::Check { expected, .. } => Some(&expected.data),
        _ => None,
    })
}

/// A captured tolerance follows the values of the driver under test, which may be far too large.
pub fn limit_tolerances(plan: &mut Plan) {
    for step in &mut plan.steps {
        if let Step::Check { expected, .. } = step
            && let Tolerance::Absolute(distance) = &mut expected.tolerance
            && expected.data.layout.first_element().is_float()
        {
            let usual_size = expected.data.median_float_size(&expected.data.to_bytes());
            *distance = distance.min(FLOAT_SHARE * usual_size);
        }
    }
}

/// Returns the bytes that each of the Plan's checks expects.
pub fn expected_contents(plan: &Plan) -> Vec<RawBytes> {
    checked_data(plan)
        .map(|data| data.to_bytes().into())
        .collect()
}

fn are_close_floats(element: Element, expected: u64, actual: u64, usual_size: f64) -> bool {
    let expected = element.float_of_bits(expected);
    let actual = element.float_of_bits(actual);
    if !expected.is_finite() || !actual.is_finite() {
        return expected.is_nan() && actual.is_nan();
    }

    // A device may flush what is below the smallest normal number to zero.
    let (share, smallest_normal) = match element {
        Element::Half => (HALF_SHARE, half::f16::MIN_POSITIVE.into()),
        Element::Float => (FLOAT_SHARE, f32::MIN_POSITIVE.into()),
        _ => (FLOAT_SHARE, f64::MIN_POSITIVE),
    };
    let allowed = share * expected.abs().max(usual_size);
    (expected - actual).abs() <= allowed.max(smallest_normal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::plan::{Layout, Values};

    fn compare(element: Element, arithmetic: Arithmetic, pairs: &[[f64; 2]]) -> [usize; 2] {
        let bits = |value: f64| match element.is_float() {
            true => element.bits_of_float(value),
            false => element.bits_of_integer(value as i128),
        };
        let side = |index: usize| Data {
            layout: Layout::scalar(element),
            len: pairs.len(),
            values: Values::Cycle(pairs.iter().map(|pair| bits(pair[index])).collect()),
        };

        let mut difference = Difference::default();
        let [reference, other] = [0, 1].map(|index| side(index).to_bytes());
        difference.add_memory(&side(0), arithmetic, &reference, &other);
        [difference.wrong, difference.slightly_off]
    }

    #[test]
    fn rounding_cancellation_and_flushing_are_not_wrong() {
        let floats = |pairs: &[[f64; 2]]| compare(Element::Float, Arithmetic::Floats, pairs);
        assert_eq!(floats(&[[1.0, 1.0001], [2.0, 2.0], [1e-8, -1e-8]]), [0, 2]);
        assert_eq!(floats(&[[1e-40, 0.0], [0.0, -0.0]]), [0, 2]);
        assert_eq!(floats(&[[1.0, 1.1], [1.0, f64::NAN], [1e30, 1e30]]), [2, 0]);
    }

    #[test]
    fn an_integer_may_be_off_by_one_only_if_it_comes_from_floats() {
        let pairs = [[7.0, 8.0], [7.0, 9.0]];
        assert_eq!(compare(Element::Uchar, Arithmetic::Floats, &pairs), [1, 1]);
        assert_eq!(compare(Element::Int, Arithmetic::Integers, &pairs), [2, 0]);
    }
}
