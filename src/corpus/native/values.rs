//! Types and lists of numbers.

use serde::Deserialize;
use toml::Value;

use super::{At, Mistake, ensure, header::Free, toml_mistake};
use crate::model::{
    limits,
    plan::{Data, Element, Layout, Values},
};

pub fn layout(stated: &Free) -> Result<Layout, Mistake> {
    let names = stated
        .get_ref()
        .as_array()
        .map_or(std::slice::from_ref(stated.get_ref()), Vec::as_slice);
    ensure(!names.is_empty(), "a struct has at least one member").at(stated.span())?;
    let member = |name: &Value| {
        name.as_str()
            .ok_or_else(|| format!("{name} is not the name of a type"))?
            .parse()
    };
    names
        .iter()
        .map(member)
        .collect::<Result<_, _>>()
        .map(Layout)
        .at(stated.span())
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a list of numbers, or a table with `start` or `repeat`"
)]
struct Series {
    start: Option<i64>,
    step: Option<i64>,
    repeat: Option<Vec<Value>>,
    len: Option<usize>,
}

/// A list has its own length, and so has a series with `len`. Any other series has `room` items.
pub fn data(layout: &Layout, stated: &Free, room: Option<usize>) -> Result<Data, Mistake> {
    let read = || {
        let (values, len) = match stated.get_ref() {
            Value::Array(numbers) => (
                cycle(layout, numbers)?,
                Some(numbers.len() / layout.scalars()),
            ),
            other => match Series::deserialize(other.clone())
                .map_err(|error| toml_mistake(&error).message)?
            {
                Series {
                    start: Some(start),
                    step,
                    repeat: None,
                    len,
                } => (
                    Values::Ramp {
                        start,
                        step: step.unwrap_or(1),
                    },
                    len,
                ),
                Series {
                    repeat: Some(numbers),
                    start: None,
                    step: None,
                    len,
                } => (cycle(layout, &numbers)?, len),
                _ => return Err("a series has either `start` and `step`, or `repeat`".to_owned()),
            },
        };
        sized(
            layout,
            len.or(room).ok_or("a series needs a `len`")?,
            values,
        )
    };
    read().at(stated.span())
}

pub fn sized(layout: &Layout, len: usize, values: Values) -> Result<Data, String> {
    ensure(len > 0, "`len` must be at least 1")?;
    ensure(
        len <= limits::BUFFER / layout.size(),
        format!(
            "{len} items are more than the limit of {} for a buffer",
            limits::describe(limits::BUFFER)
        ),
    )?;
    Ok(Data {
        layout: layout.clone(),
        len,
        values,
    })
}

fn cycle(layout: &Layout, numbers: &[Value]) -> Result<Values, String> {
    let slots = layout.slots();
    ensure(!numbers.is_empty(), "the list of values is empty")?;
    ensure(
        numbers.len().is_multiple_of(slots.len()),
        format!(
            "{} values do not make whole items of {} values each",
            numbers.len(),
            slots.len()
        ),
    )?;
    let bits: Vec<_> = numbers
        .iter()
        .zip(slots.iter().cycle())
        .map(|(number, (element, _))| bits(*element, number))
        .collect::<Result<_, _>>()?;
    Ok(Values::Cycle(if bits.iter().all(|bits| *bits == 0) {
        Vec::new()
    } else {
        bits
    }))
}

fn bits(element: Element, number: &Value) -> Result<u64, String> {
    let bits = if element.is_float() {
        float_bits(element, number)
    } else {
        integer_bits(element, number)
    };
    bits.ok_or_else(|| format!("{number} is not a value of type {element}"))
}

fn float_bits(element: Element, number: &Value) -> Option<u64> {
    let value = match number {
        Value::Float(value) => *value,
        Value::Integer(value) => *value as f64,
        Value::String(text) => text.parse().ok().or_else(|| hexfloat2::parse(text).ok())?,
        _ => return None,
    };
    let bits = element.bits_of_float(value);
    (element.float(bits).is_finite() == value.is_finite()).then_some(bits)
}

/// In a string, hex also spells the bits of a negative number.
fn integer_bits(element: Element, number: &Value) -> Option<u64> {
    let (value, as_bits) = match number {
        Value::Integer(value) => (i128::from(*value), false),
        Value::String(text) => match text.to_ascii_lowercase().split_once("0x") {
            Some((sign @ ("" | "-"), digits)) => (
                i128::from_str_radix(&format!("{sign}{digits}"), 16).ok()?,
                true,
            ),
            _ => (text.parse().ok()?, false),
        },
        _ => return None,
    };
    let bits = element.bits_of_integer(value);
    (element.integer(bits) == value || as_bits && i128::from(bits) == value).then_some(bits)
}
