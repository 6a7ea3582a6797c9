//! Writes the types, data and comparisons that several tables have.

use std::iter;

use super::toml_keys::{TomlKeys, inline_list};
use crate::model::plan::{
    Access, Data, Element, ExpectedValues, HostMemory, Layout, Tolerance, ValueType, Values,
};

/// Below a power of two, one of piglit's gaps is this many representable values wide.
const ULP_PER_GAP: f64 = 2.0;

/// A Plan counts the rounds after the first, and `repeat` counts all of them.
pub fn repeat_key(repeats: u32) -> TomlKeys {
    if repeats == 0 {
        return TomlKeys::default();
    }
    TomlKeys::default().with("repeat", repeats + 1)
}

/// Returns the keys of a new buffer. `type_key` is `type` in `[buffers]`, and `buffer` in `args`.
pub fn buffer_keys(type_key: &str, data: &Data, access: Access, host: HostMemory) -> TomlKeys {
    let keys = TomlKeys::default().with_toml(type_key, type_value(&data.layout));
    let keys = match &data.values {
        Values::Cycle(cycle) if cycle.is_empty() => keys.with("len", data.len),
        _ => keys.with_toml("data", data_value(data)),
    };
    keys.with_unless_default("access", access)
        .with_unless_default("host", host)
}

pub fn comparison_keys(expected: &ExpectedValues) -> Result<TomlKeys, String> {
    if expected.inverted {
        return Err("a case file has no way to say piglit's `expect_test_fail`".into());
    }

    let keys = if expected.alternatives.is_empty() {
        TomlKeys::default().with_toml("expect", data_value(&expected.data))
    } else {
        let outcomes = iter::once(&expected.data).chain(&expected.alternatives);
        TomlKeys::default().with_toml("expect_any", inline_list(outcomes.map(data_value)))
    };
    let keys = match expected.tolerance {
        Tolerance::Exact => keys,
        Tolerance::Ulp(ulp) => keys.with("ulp", ulp),
        Tolerance::Gaps(gaps) => keys.with("ulp", (ULP_PER_GAP * gaps).ceil() as u64),
        Tolerance::Absolute(distance) => keys.with("tolerance", distance),
    };
    Ok(keys.with("any_order", expected.any_order))
}

/// Returns `"float4"`, or a list of such names for a struct.
pub fn type_value(Layout(members): &Layout) -> String {
    let quoted_name = |member: &ValueType| format!("\"{member}\"");
    match members.as_slice() {
        [only] => quoted_name(only),
        several => inline_list(several.iter().map(quoted_name)),
    }
}

/// Returns a series or a file where the data has one, and otherwise a list of all scalars.
pub fn data_value(data: &Data) -> String {
    let len = data.len;
    let cycle = match &data.values {
        Values::Ramp { start, step } => {
            return format!("{{ start = {start}, step = {step}, len = {len} }}");
        }
        Values::Raw(bytes) => {
            return format!("{{ file = \"{}\", len = {len} }}", bytes.file_name());
        }
        Values::Cycle(cycle) => cycle,
    };

    let scalars_per_item = data.layout.scalar_count();
    let period = period_in_whole_items(cycle, scalars_per_item);
    let scalars = data.scalars().take(period);
    let list = inline_list(scalars.map(|scalar| number_value(scalar.element, scalar.bits)));

    if period >= len * scalars_per_item {
        list
    } else {
        format!("{{ repeat = {list}, len = {len} }}")
    }
}

/// Returns the fewest scalars that are both whole cycles and whole items.
///
/// A cycle may end inside an item, but the format repeats whole items only.
fn period_in_whole_items(cycle: &[u64], scalars_per_item: usize) -> usize {
    // An empty cycle stands for a single zero.
    let cycle_len = cycle.len().max(1);
    let mut period = scalars_per_item;
    while !period.is_multiple_of(cycle_len) {
        period += scalars_per_item;
    }
    period
}

/// An integer that is too large for TOML becomes a string.
fn number_value(element: Element, bits: u64) -> String {
    let text = element.format_value(bits).to_lowercase();
    if element.is_float() || text.parse::<i64>().is_ok() {
        text
    } else {
        format!("\"{text}\"")
    }
}
