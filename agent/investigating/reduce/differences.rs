//! Tells a difference between two drivers that is a fault from one that OpenCL allows.

use std::iter;

use crate::{
    model::{
        Plan,
        plan::{Element, ExpectedValues, RawBytes, Step},
    },
    text::pattern,
};

/// Floats differ grossly if they are apart by this part of the larger one,
const MIN_RELATIVE_DISTANCE: f64 = 0.02;
/// and by this part of the usual value around, since cancellation leaves noise of that scale.
const MIN_PART_OF_SCALE: f64 = 0.001;

/// A scalar that is too far off for rounding to explain it.
#[derive(Clone, Copy)]
pub struct GrossDifference {
    /// The first check of a Plan is 0.
    pub check: usize,
    /// This counts from the first item that the check compares.
    pub item: usize,
    pub distance: f64,
}

pub fn expected_values(plan: &Plan) -> impl Iterator<Item = &ExpectedValues> {
    plan.steps.iter().filter_map(|step| match step {
        Step::Check { expected, .. } => Some(expected),
        _ => None,
    })
}

/// Returns the bytes that the checks expect, unless they are too many to hold.
pub fn expected_contents(plan: &Plan) -> Option<Vec<RawBytes>> {
    let contents = |expected: &ExpectedValues| {
        (!expected.data.is_large()).then(|| expected.data.to_bytes().into())
    };
    expected_values(plan).map(contents).collect()
}

/// Returns whether what one correct driver leaves in memory can be demanded of every other.
pub fn has_one_right_answer(plan: &Plan) -> bool {
    let is_plain = |expected: &ExpectedValues| {
        let has_several = expected.any_order || !expected.alternatives.is_empty();
        !has_several && !expected.inverted && !expected.data.is_large()
    };
    let is_read_once = plan.repeats == 0 && plan.build.option_sets.is_empty();
    let prints = plan.launches().any(|launch| launch.stdout.is_some());

    // The order of atomics, the size of a sub-group and the accuracy of `native_` are the driver's.
    let left_to_driver = pattern!(bytes r"(?-u)\b(?:atom_|atomic_|native_)|sub_group");
    let group_shape =
        pattern!(bytes r"(?-u)get_(?:local|group|num_groups|enqueued)|\b(?:__)?local\b");
    let leaves_group_open = plan.launches().any(|launch| launch.local.is_none());
    let depends_on_driver = plan.build.texts().any(|text| {
        left_to_driver.is_match(text) || (leaves_group_open && group_shape.is_match(text))
    });
    expected_values(plan).all(is_plain) && is_read_once && !prints && !depends_on_driver
}

/// What two drivers have left in the memory that a Plan checks.
pub struct Comparison<'a> {
    pub plan: &'a Plan,
    pub right: &'a [RawBytes],
    pub other: &'a [RawBytes],
}

struct ScalarPair {
    item: usize,
    element: Element,
    right: u64,
    other: u64,
}

impl Comparison<'_> {
    /// Returns the largest difference that is gross. A NaN or an infinity makes none, and neither
    /// does a float that is nearer than a small part of `known_scale`.
    pub fn gross_difference(&self, known_scale: f64) -> Option<GrossDifference> {
        // An integer may be a rounded float.
        let float_words = pattern!(bytes r"(?-u)float|double|half|read_image|\d\.\d");
        let computes_floats = self
            .plan
            .build
            .texts()
            .any(|text| float_words.is_match(text));

        let mut largest: Option<GrossDifference> = None;
        for (check, expected) in expected_values(self.plan).enumerate() {
            let right = self.right.get(check).map_or(&[][..], |bytes| bytes);
            let scale = expected.data.median_float_size(right).max(known_scale);

            for pair in self.pairs(check, expected) {
                if !expected
                    .tolerance
                    .accepts(pair.element, pair.right, pair.other)
                    && let Some(distance) = pair.gross_distance(scale, computes_floats)
                    && largest.is_none_or(|largest| distance > largest.distance)
                {
                    largest = Some(GrossDifference {
                        check,
                        item: pair.item,
                        distance,
                    });
                }
            }
        }
        largest
    }

    /// Returns whether both have the same values, but for rounding.
    pub fn agrees(&self) -> bool {
        let mut checks = expected_values(self.plan).enumerate();
        let differs_in_kind = checks.any(|(check, expected)| {
            self.pairs(check, expected).any(|pair| {
                is_special(pair.element, pair.right) != is_special(pair.element, pair.other)
            })
        });
        self.right.len() == self.other.len()
            && !differs_in_kind
            && self.gross_difference(0.0).is_none()
    }

    fn pairs(&self, check: usize, expected: &ExpectedValues) -> impl Iterator<Item = ScalarPair> {
        let layout = &expected.data.layout;
        let slots = layout.scalar_slots();
        let right = self.right.get(check).map_or(&[][..], |bytes| bytes);
        let other = self.other.get(check).map_or(&[][..], |bytes| bytes);
        let item_size = layout.size();

        let item_count = right.len().min(other.len()) / item_size;
        (0..item_count * slots.len()).map(move |index| {
            let item = index / slots.len();
            let slot = slots[index % slots.len()];
            let offset = item * item_size + slot.offset;
            ScalarPair {
                item,
                element: slot.element,
                right: slot.element.bits_at_start_of(&right[offset..]),
                other: slot.element.bits_at_start_of(&other[offset..]),
            }
        })
    }
}

impl ScalarPair {
    /// Returns the two values, if both are ordinary floats.
    fn floats(&self) -> Option<[f64; 2]> {
        let both = [self.right, self.other];
        if !self.element.is_float() || both.iter().any(|bits| is_special(self.element, *bits)) {
            return None;
        }
        Some(both.map(|bits| self.element.float_of_bits(bits)))
    }

    fn gross_distance(&self, scale: f64, computes_floats: bool) -> Option<f64> {
        if self.element.is_float() {
            let [right, other] = self.floats()?;
            let distance = (right - other).abs();
            let is_gross = distance > MIN_RELATIVE_DISTANCE * right.abs().max(other.abs())
                && distance > MIN_PART_OF_SCALE * scale;
            return is_gross.then_some(distance);
        }

        let right = self.element.integer_of_bits(self.right);
        let distance = right.abs_diff(self.element.integer_of_bits(self.other)) as f64;
        let rounding = if computes_floats {
            f64::max(1.0, MIN_PART_OF_SCALE * right.abs() as f64)
        } else {
            0.0
        };
        (distance > rounding).then_some(distance)
    }
}

/// Returns whether some float is a NaN, an infinity or a denormal, which drivers treat differently.
pub fn has_special_floats(plan: &Plan, contents: &[RawBytes]) -> bool {
    let comparison = Comparison {
        plan,
        right: contents,
        other: contents,
    };
    iter::zip(0.., expected_values(plan)).any(|(check, expected)| {
        comparison
            .pairs(check, expected)
            .any(|pair| is_special(pair.element, pair.right))
    })
}

fn is_special(element: Element, bits: u64) -> bool {
    let smallest_normal = match element {
        Element::Half => half::f16::MIN_POSITIVE.into(),
        Element::Float => f32::MIN_POSITIVE.into(),
        Element::Double => f64::MIN_POSITIVE,
        _ => return false,
    };
    let magnitude = element.float_of_bits(bits).abs();
    !magnitude.is_finite() || (magnitude > 0.0 && magnitude < smallest_normal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus;

    fn plan(launch_keys: &str, body: &str) -> Plan {
        let text = format!(
            "/*+++\nlaunch = [{{ kernel = 'k', global = [2], {launch_keys} args = [{{ buffer = 'float', len = 2, expect = [0, 0] }}] }}]\n\
             +++*/\nkernel void k(global float *v) {{ {body} }}"
        );
        corpus::parse_standalone("a.cl", text.as_bytes())
            .unwrap()
            .plan
    }

    #[test]
    fn rounding_cancellation_and_special_floats_are_no_gross_difference() {
        let contents = |values: [f32; 2]| [RawBytes::from(values.map(f32::to_le_bytes).concat())];
        for (right, other, is_gross) in [
            ([1.0, 2.0], [1.0, 2.5], true),
            ([1.0, 2.0], [1.0, 2.0001], false),
            ([1.0, 0.0], [1.0, 1e-8], false),
            ([0.0, 1e-40], [0.0, 0.0], false),
            ([1.0, 2.0], [1.0, f32::NAN], false),
            ([1.0, f32::INFINITY], [1.0, f32::MAX], false),
        ] {
            let comparison = Comparison {
                plan: &plan("", ""),
                right: &contents(right),
                other: &contents(other),
            };
            assert_eq!(
                comparison.gross_difference(0.0).is_some(),
                is_gross,
                "{other:?}"
            );
        }
    }

    #[test]
    fn a_huge_value_in_the_buffer_hides_no_difference() {
        let contents = |values: [f32; 2]| [RawBytes::from(values.map(f32::to_le_bytes).concat())];
        let comparison = Comparison {
            plan: &plan("", ""),
            right: &contents([1.0, 1e30]),
            other: &contents([1.5, 1e30]),
        };
        assert_eq!(comparison.gross_difference(0.0).unwrap().item, 0);
    }

    #[test]
    fn what_is_left_to_the_driver_has_no_one_right_answer() {
        assert!(has_one_right_answer(&plan(
            "local = [2],",
            "v[get_local_id(0)] = 1;"
        )));
        assert!(!has_one_right_answer(&plan("", "v[get_local_id(0)] = 1;")));
        assert!(!has_one_right_answer(&plan(
            "",
            "atomic_xchg(v, get_global_id(0));"
        )));
    }
}
