//! Works out what one conversion of `printf` writes (C99 7.19.6.1).

use itertools::Itertools;

use super::undefined::{Undefined, require};
use crate::{
    agent::hunting::kernel::{Field, Value},
    model::plan::Element,
};

const DEFAULT_PRECISION: usize = 6;
/// C promises correct digits only up to a count that the implementation chooses.
const LARGEST_PRINTED_FLOAT: f64 = 1e6;

/// Returns whether the conversion and its flags are defined for this type.
pub fn suits(field: &Field, element: Element) -> bool {
    let (is_for_type, allowed_flags) = match field.conversion {
        'f' => (element.is_float(), "-+ 0"),
        'd' | 'i' => (element.is_signed(), "-+ 0"),
        'u' => (!element.is_signed() && !element.is_float(), "-0"),
        _ => (!element.is_signed() && !element.is_float(), "-0#"),
    };
    is_for_type && field.flags.chars().all(|flag| allowed_flags.contains(flag))
}

/// Returns the field's text, and then its lanes with commas between them.
pub fn format(field: &Field, value: &Value) -> Result<String, Undefined> {
    let lanes = (0..value.ty.width()).map(|lane| format_lane(field, value, lane));
    let numbers = lanes.process_results(|mut lanes| lanes.join(","))?;
    Ok(format!("{}{numbers}", field.text))
}

fn format_lane(field: &Field, value: &Value, lane: usize) -> Result<String, Undefined> {
    let has_flag = |flag| field.flags.contains(flag);
    let is_float = value.element().is_float();
    let (is_negative, digits) = if is_float {
        let number = value.float(lane);
        (
            number.is_sign_negative(),
            float_digits(field, number.abs())?,
        )
    } else {
        let number = value.integer(lane);
        (number < 0, integer_digits(field, number.abs()))
    };

    let has_hex_prefix = has_flag('#') && value.bits()[lane] != 0;
    let prefix = match field.conversion {
        _ if is_negative => "-",
        _ if has_flag('+') => "+",
        _ if has_flag(' ') => " ",
        'x' if has_hex_prefix => "0x",
        'X' if has_hex_prefix => "0X",
        _ => "",
    };

    let width = field.width.unwrap_or(0);
    let digits_width = width.saturating_sub(prefix.len());
    let pads_with_zeros = has_flag('0') && (is_float || field.precision.is_none());
    Ok(if has_flag('-') {
        format!("{prefix}{digits:<digits_width$}")
    } else if pads_with_zeros {
        format!("{prefix}{digits:0>digits_width$}")
    } else {
        format!("{:>width$}", format!("{prefix}{digits}"))
    })
}

fn float_digits(field: &Field, magnitude: f64) -> Result<String, Undefined> {
    let precision = field.precision.unwrap_or(DEFAULT_PRECISION);
    // A multiple of 2 to the power of -n has at most n decimals, so nothing is rounded.
    let is_exact = (magnitude * f64::from(1 << precision)).fract() == 0.0;
    require(
        is_exact && magnitude < LARGEST_PRINTED_FLOAT,
        Undefined::Inexact,
    )?;
    Ok(format!("{magnitude:.precision$}"))
}

fn integer_digits(field: &Field, magnitude: i128) -> String {
    let digits = match field.conversion {
        _ if magnitude == 0 => String::new(),
        'o' => format!("{magnitude:o}"),
        'x' => format!("{magnitude:x}"),
        'X' => format!("{magnitude:X}"),
        _ => magnitude.to_string(),
    };
    let mut min_digits = field.precision.unwrap_or(1);
    if field.conversion == 'o' && field.flags.contains('#') {
        min_digits = min_digits.max(digits.len() + 1);
    }
    format!("{digits:0>min_digits$}")
}
