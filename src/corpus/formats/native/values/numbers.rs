//! Turns one number of the case header into the bits of an OpenCL C type.
//!
//! A number that TOML cannot hold is written as a string, such as `"0x1.8p-130"`.

use toml::Value;

use crate::model::plan::Element;

/// Returns the bits of the number, if the type can hold it.
pub fn bits(element: Element, number: &Value) -> Result<u64, String> {
    let bits = if element.is_float() {
        float_bits(element, number)
    } else {
        integer_bits(element, number)
    };
    bits.ok_or_else(|| {
        let kind = if element.is_float() {
            "number"
        } else {
            "whole number"
        };
        format!("{number} is not a value of type {element}; give a {kind} in that type's range")
    })
}

fn float_bits(element: Element, number: &Value) -> Option<u64> {
    let value = match number {
        Value::Float(value) => *value,
        Value::Integer(value) => *value as f64,
        Value::String(text) => text.parse().ok().or_else(|| hexfloat2::parse(text).ok())?,
        _ => return None,
    };

    let bits = element.bits_of_float(value);
    let overflows = value.is_finite() && !element.float_of_bits(bits).is_finite();
    if overflows { None } else { Some(bits) }
}

fn integer_bits(element: Element, number: &Value) -> Option<u64> {
    match number {
        Value::Integer(value) => bits_if_in_range(element, i128::from(*value)),
        Value::String(text) => match text.to_ascii_lowercase().split_once("0x") {
            Some((sign @ ("" | "-"), digits)) => hex_bits(element, &format!("{sign}{digits}")),
            _ => bits_if_in_range(element, text.parse().ok()?),
        },
        _ => None,
    }
}

/// Hex may also spell the bits of a negative number, as `"0x80000000"` does for an `int`.
fn hex_bits(element: Element, signed_digits: &str) -> Option<u64> {
    let value = i128::from_str_radix(signed_digits, 16).ok()?;
    let bits = element.bits_of_integer(value);
    if i128::from(bits) == value {
        return Some(bits);
    }
    bits_if_in_range(element, value)
}

fn bits_if_in_range(element: Element, value: i128) -> Option<u64> {
    let bits = element.bits_of_integer(value);
    let has_wrapped = element.integer_of_bits(bits) != value;
    if has_wrapped { None } else { Some(bits) }
}
