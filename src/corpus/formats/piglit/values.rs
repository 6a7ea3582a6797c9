//! Parses booleans, versions, sizes and numbers as piglit writes them.

use itertools::Itertools;

use crate::model::{
    limits,
    plan::{ClVersion, Data, Element, Layout, Tolerance, ValueType, Values},
};

/// From this magnitude on, piglit narrows a number to an infinite half.
const HALF_OVERFLOW: f64 = 65536.0;

pub fn boolean(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(format!("`{text}` is neither true nor false")),
    }
}

/// Parses a version without its dot, so that `12` is 1.2.
pub fn version(text: &str) -> Result<ClVersion, String> {
    let number: u8 = text
        .parse()
        .map_err(|_| format!("`{text}` is not a version such as 12, which stands for 1.2"))?;
    Ok(ClVersion(number / 10, number % 10))
}

pub fn dimensions(text: &str) -> Result<usize, String> {
    match text {
        "1" => Ok(1),
        "2" => Ok(2),
        "3" => Ok(3),
        _ => Err("`dimensions` must be 1, 2 or 3".into()),
    }
}

/// Parses three numbers, of which only the first `dimensions` count. Returns `None` for `NULL`.
pub fn sizes(text: &str, dimensions: usize) -> Result<Option<Vec<usize>>, String> {
    let words = text.split_whitespace().collect_vec();
    match words[..] {
        [word] if word.eq_ignore_ascii_case("null") => Ok(None),
        [_, _, _] => {
            let sizes = words.into_iter().take(dimensions).map(size).try_collect()?;
            Ok(Some(sizes))
        }
        _ => Err("a size must be three numbers, such as `16 0 0`, or NULL".into()),
    }
}

pub fn size(word: &str) -> Result<usize, String> {
    integer(word)
        .and_then(|number| number.try_into().ok())
        .ok_or_else(|| format!("`{word}` is not a size; give a whole number from 0 up"))
}

/// Parses `len` items, which are all listed, or are `repeat` and a pattern, or are `random`.
pub fn data(item_type: ValueType, len: usize, words: &[&str]) -> Result<Data, String> {
    let ValueType(element, width) = item_type;
    let layout = Layout(vec![item_type]);
    let max_len = limits::BUFFER / layout.size();
    if !(1..=max_len).contains(&len) {
        return Err(format!(
            "a buffer or an image must have at least one item, and take at most {}",
            limits::describe_size(limits::BUFFER)
        ));
    }

    let scalar_count = len * width;
    let numbers = match words {
        // An empty cycle is zeros, so that every run has the same data.
        ["random"] => &[],
        ["repeat", pattern @ ..] if !pattern.is_empty() => pattern,
        _ if words.len() == scalar_count => words,
        _ => {
            let given = words.len();
            return Err(format!(
                "expected {scalar_count} values, and there are {given}"
            ));
        }
    };

    let cycle = numbers
        .iter()
        .map(|word| bits(element, word))
        .try_collect()?;
    Ok(Data {
        layout,
        len,
        values: Values::Cycle(cycle),
    })
}

/// Parses the words after `tolerance`.
pub fn tolerance(element: Element, words: &[&str]) -> Result<Tolerance, String> {
    match words {
        [] => Ok(Tolerance::Exact),
        [amount] => tolerance_amount(element, amount).map(Tolerance::Absolute),
        [amount, "ulp"] if element.is_float() => {
            tolerance_amount(element, amount).map(Tolerance::Gaps)
        }
        _ => Err("a tolerance is a number, and for floats may end in `ulp`".into()),
    }
}

fn tolerance_amount(element: Element, word: &str) -> Result<f64, String> {
    let amount = if element.is_float() {
        float(word)
    } else {
        integer(word).map(|amount| amount as f64)
    };
    match amount {
        Some(amount) if amount.is_finite() && amount >= 0.0 => Ok(amount),
        _ => Err(format!(
            "`{word}` is not a tolerance; give a number from 0 up, of the same type as the values"
        )),
    }
}

/// Parses a number, and returns its bits as a value of this type.
fn bits(element: Element, word: &str) -> Result<u64, String> {
    let wrong_type = || format!("`{word}` is not a value of type {element}");

    if element.is_float() {
        let value = float(word).ok_or_else(wrong_type)?;
        return Ok(match element {
            Element::Half => truncated_half_bits(value),
            _ => element.bits_of_float(value),
        });
    }

    let value = integer(word).ok_or_else(wrong_type)?;
    if value < 0 && !element.is_signed() {
        return Err(wrong_type());
    }
    Ok(element.bits_of_integer(value))
}

/// piglit narrows to half by cutting bits off, not by rounding, and its files are written for that.
fn truncated_half_bits(value: f64) -> u64 {
    let nearest = Element::Half.bits_of_float(value);
    let was_rounded_up = Element::Half.float_of_bits(nearest).abs() > value.abs();
    if was_rounded_up && value.abs() < HALF_OVERFLOW {
        nearest - 1
    } else {
        nearest
    }
}

/// Parses a decimal, octal or hexadecimal integer as C writes it.
fn integer(word: &str) -> Option<i128> {
    match word.strip_prefix('-') {
        Some(digits) => unsigned_integer(digits).map(|magnitude| -i128::from(magnitude)),
        None => unsigned_integer(word.trim_start_matches('+')).map(i128::from),
    }
}

fn unsigned_integer(digits: &str) -> Option<u64> {
    let parsed = if let Some(hex_digits) = digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        u64::from_str_radix(hex_digits, 16)
    } else if digits.starts_with('0') {
        u64::from_str_radix(digits, 8)
    } else {
        digits.parse()
    };
    parsed.ok()
}

/// Parses a decimal or hexadecimal float. A hexadecimal one may lack its exponent.
fn float(word: &str) -> Option<f64> {
    if let Ok(value) = word.parse() {
        return Some(value);
    }
    let missing_exponent = if word.contains('p') { "" } else { "p0" };
    hexfloat2::parse(&format!("{word}{missing_exponent}")).ok()
}
