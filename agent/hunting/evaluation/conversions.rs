//! Computes one lane of a cast or of a `convert_` function.

use super::{
    floats::exact_bits,
    integers::{fit, saturate},
    undefined::{Undefined, require},
};
use crate::{
    agent::hunting::kernel::{Conversion, Rounding, Value, range_of},
    model::plan::Element,
};

/// Returns the bits of the converted lane.
pub fn convert(conversion: Conversion, value: &Value, lane: usize) -> Result<u64, Undefined> {
    let to = conversion.to;
    if to.is_float() {
        let rounding = conversion.rounding.unwrap_or(Rounding::ToEven);
        let number = if value.element().is_float() {
            round_float(value.float(lane), to, rounding)
        } else {
            round_integer(value.integer(lane), to, rounding)
        };
        return exact_bits(number, to);
    }

    let number = if value.element().is_float() {
        let rounding = conversion.rounding.unwrap_or(Rounding::ToZero);
        let whole = round_to_whole(value.float(lane), rounding) as i128;
        require(
            conversion.saturates || range_of(to).contains(&whole),
            Undefined::Overflow,
        )?;
        whole
    } else {
        value.integer(lane)
    };
    let fitted = if conversion.saturates {
        saturate(number, to)
    } else {
        fit(number, to)?
    };
    Ok(to.bits_of_integer(fitted))
}

fn round_to_whole(number: f64, rounding: Rounding) -> f64 {
    match rounding {
        Rounding::ToEven => number.round_ties_even(),
        Rounding::ToZero => number.trunc(),
        Rounding::Up => number.ceil(),
        Rounding::Down => number.floor(),
    }
}

fn round_integer(number: i128, to: Element, rounding: Rounding) -> f64 {
    let nearest = match to {
        Element::Float => (number as f32).into(),
        _ => number as f64,
    };
    let is_above = nearest as i128 > number;
    let is_below = (nearest as i128) < number;
    redirect(nearest, is_above, is_below, to, rounding)
}

fn round_float(number: f64, to: Element, rounding: Rounding) -> f64 {
    let nearest = to.float_of_bits(to.bits_of_float(number));
    redirect(nearest, nearest > number, nearest < number, to, rounding)
}

/// Moves the nearest float to its neighbour, if it lies on the wrong side of the exact number.
fn redirect(nearest: f64, is_above: bool, is_below: bool, to: Element, rounding: Rounding) -> f64 {
    let is_to_zero = rounding == Rounding::ToZero;
    let must_not_be_above = rounding == Rounding::Down || (is_to_zero && nearest > 0.0);
    let must_not_be_below = rounding == Rounding::Up || (is_to_zero && nearest < 0.0);
    match to {
        Element::Float if is_above && must_not_be_above => (nearest as f32).next_down().into(),
        Element::Float if is_below && must_not_be_below => (nearest as f32).next_up().into(),
        _ if is_above && must_not_be_above => nearest.next_down(),
        _ if is_below && must_not_be_below => nearest.next_up(),
        _ => nearest,
    }
}
