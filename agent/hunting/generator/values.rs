//! Draws values, with a liking for those at which arithmetic changes its ways.

use fastrand::Rng;

use super::mix::pick;
use crate::{
    agent::hunting::kernel::{Value, bit_count, range_of},
    model::plan::{Element, ValueType},
};

pub fn draw(rng: &mut Rng, ty: ValueType) -> Value {
    let element = ty.element();
    let draw_lane = |_| {
        if element.is_float() {
            element.bits_of_float(float(rng))
        } else {
            element.bits_of_integer(integer(rng, element))
        }
    };
    Value::of_bits(element, (0..ty.width()).map(draw_lane))
}

/// The number may lie outside the type, which wraps it.
fn integer(rng: &mut Rng, element: Element) -> i128 {
    let range = range_of(element);
    match rng.usize(..8) {
        0 | 1 => rng.i128(0..4),
        2 => rng.i128(-8..40),
        3 => pick(rng, &[*range.start(), *range.end(), range.end() - 1, -1]),
        4 => (1 << rng.u32(..bit_count(element))) + rng.i128(-1..=1),
        _ => rng.i128(range),
    }
}

/// These have so few digits that sums and products of several stay exact.
fn float(rng: &mut Rng) -> f64 {
    match rng.usize(..12) {
        0 => pick(rng, &[0.0, -0.0, 1.0, -1.0]),
        1..=3 => f64::from(rng.i32(-9..=9)) / 2.0,
        _ => f64::from(rng.i32(-120..=120)) / 4.0,
    }
}
