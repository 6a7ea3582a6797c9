//! Writes values as constants of exactly their own type.

use itertools::Itertools;

use crate::{
    agent::hunting::kernel::{Item, Value, Variable},
    model::plan::{Element, ValueType},
};

pub fn literal(value: &Value) -> String {
    if value.ty.width() == 1 && value.element().size() >= 4 {
        return number(value, 0);
    }
    if value.ty.width() == 1 {
        return format!("({}){}", value.ty, number(value, 0));
    }
    let shown_lanes = if value.bits().iter().all_equal() {
        1
    } else {
        value.ty.width()
    };
    let lanes = (0..shown_lanes).map(|lane| number(value, lane)).join(", ");
    format!("({})({lanes})", value.ty)
}

/// Returns what follows the `=` in a variable's declaration.
pub fn initialiser(variable: &Variable) -> String {
    let item_text = |index| {
        let members = variable
            .initial_item(index)
            .iter()
            .map(unconverted)
            .join(", ");
        match variable.item {
            Item::Plain(_) => members,
            _ => format!("{{{members}}}"),
        }
    };
    let is_array_of_scalars = matches!(variable.item, Item::Plain(ValueType(_, 1)));
    match variable.len {
        None => item_text(0),
        Some(_) if is_array_of_scalars && variable.initial.is_empty() => "{0}".to_owned(),
        Some(len) => format!("{{{}}}", (0..len).map(item_text).join(", ")),
    }
}

/// An initialiser converts a scalar by itself, so that needs no cast.
fn unconverted(value: &Value) -> String {
    match value.ty.width() {
        1 => number(value, 0),
        _ => literal(value),
    }
}

fn number(value: &Value, lane: usize) -> String {
    let element = value.element();
    if element.is_float() {
        return float(value.float(lane), element);
    }
    let number = value.integer(lane);
    let suffix = match element {
        Element::Uint => "u",
        Element::Long => "L",
        Element::Ulong => "UL",
        _ => "",
    };
    match element {
        // The digits of these two alone would be a number of a wider type.
        Element::Int if number == i32::MIN.into() => "INT_MIN".to_owned(),
        Element::Long if number == i64::MIN.into() => "LONG_MIN".to_owned(),
        _ if number > u16::MAX.into() => format!("{number:#x}{suffix}"),
        _ => format!("{number}{suffix}"),
    }
}

/// A compiler may round a decimal constant either way, so only an exact one is written.
fn float(number: f64, element: Element) -> String {
    let suffix = if element == Element::Float { "f" } else { "" };
    let is_short_decimal = number.abs() < 1e6 && (number * 256.0).fract() == 0.0;
    if is_short_decimal {
        format!("{number:?}{suffix}")
    } else {
        format!("{}{suffix}", hexfloat2::format(number))
    }
}
