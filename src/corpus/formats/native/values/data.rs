//! Reads the type of some memory, and the lists and series of numbers that fill it.

use std::slice;

use itertools::Itertools;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{data_file, numbers};
use crate::{
    corpus::{
        case_files::CaseFiles,
        formats::native::key_error::{KeyError, Locate, describe_toml_error},
    },
    model::{
        limits,
        plan::{Access, Data, HostMemory, Layout, Memory, ValueType, Values},
    },
};

/// The name of a scalar or vector type, or a list of such names for a struct.
pub type TypeValue = Spanned<Value>;

/// A list of numbers, or a [`Series`].
pub type DataValue = Spanned<Value>;

/// `{ start = 10, step = -1 }`, `{ repeat = [1, 0] }` or `{ file = "in.npy" }`. Each may have a `len`.
#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a list of numbers, or a table with `start`, `repeat` or `file`"
)]
struct Series {
    start: Option<i64>,
    step: Option<i64>,
    repeat: Option<Vec<Value>>,
    file: Option<String>,
    len: Option<usize>,
}

pub fn parse_type(value: &TypeValue) -> Result<Layout, KeyError> {
    let names = match value.get_ref() {
        Value::Array(names) => names.as_slice(),
        name => slice::from_ref(name),
    };
    if names.is_empty() {
        let message = "a struct needs at least one member, as in `[\"char\", \"float4\"]`";
        return Err(KeyError::at(value, message));
    }

    let members: Result<Vec<ValueType>, String> = names.iter().map(parse_member).collect();
    members.map(Layout).at(value)
}

fn parse_member(name: &Value) -> Result<ValueType, String> {
    match name {
        Value::String(name) => name.parse(),
        other => Err(format!(
            "{other} is not the name of a type; write a string, such as \"float4\""
        )),
    }
}

/// Works like [`parse_data_of_any_size`], for values that the driver is given in one call.
pub fn parse_data(
    layout: &Layout,
    value: &DataValue,
    default_len: Option<usize>,
    files: &mut CaseFiles,
) -> Result<Data, KeyError> {
    let data = parse_data_of_any_size(layout, value, default_len, files)?;
    refuse_large(&data, "values that are passed or written at once").at(value)?;
    Ok(data)
}

/// Refuses data that the host would have to hold whole for this purpose, if it is too large.
pub fn refuse_large(data: &Data, purpose: &str) -> Result<(), String> {
    check_len(&data.layout, data.len, limits::BUFFER, purpose)
}

/// Reads a list or a series. A series without a `len` of its own has `default_len` items.
pub fn parse_data_of_any_size(
    layout: &Layout,
    value: &DataValue,
    default_len: Option<usize>,
    files: &mut CaseFiles,
) -> Result<Data, KeyError> {
    let data = match value.get_ref() {
        Value::Array(list) => parse_list(layout, list),
        series => parse_series(layout, series, default_len, files),
    };
    data.at(value)
}

/// Returns the name of the file that the values come from, if there is one.
pub fn file_name(value: &DataValue) -> Option<&str> {
    value.get_ref().get("file")?.as_str()
}

fn parse_list(layout: &Layout, list: &[Value]) -> Result<Data, String> {
    let values = parse_cycle(layout, list)?;
    checked_data(layout, list.len() / layout.scalar_count(), values)
}

fn parse_series(
    layout: &Layout,
    table: &Value,
    default_len: Option<usize>,
    files: &mut CaseFiles,
) -> Result<Data, String> {
    let series = Series::deserialize(table.clone()).map_err(|error| describe_toml_error(&error))?;

    if let Some(name) = &series.file {
        if series.start.is_some() || series.step.is_some() || series.repeat.is_some() {
            return Err("`file` goes with no other key than `len`".to_owned());
        }
        return data_file::read(name, layout, series.len.or(default_len), files);
    }

    let values = match (series.start, series.step, &series.repeat) {
        (Some(start), step, None) => Values::Ramp {
            start,
            step: step.unwrap_or(1),
        },
        (None, None, Some(list)) => parse_cycle(layout, list)?,
        _ => return Err("a series needs either `start`, with any `step`, or `repeat`".to_owned()),
    };

    let Some(len) = series.len.or(default_len) else {
        return Err("a series needs a `len`, since nothing else here gives its length".to_owned());
    };
    checked_data(layout, len, values)
}

/// Reads the scalars of one or more whole items.
fn parse_cycle(layout: &Layout, list: &[Value]) -> Result<Values, String> {
    let slots = layout.scalar_slots();
    if list.is_empty() {
        return Err("the list of values is empty; give at least one".to_owned());
    }
    if !list.len().is_multiple_of(slots.len()) {
        return Err(format!(
            "{} values do not make whole items of {} values each; list every scalar of each item",
            list.len(),
            slots.len()
        ));
    }

    let elements = slots.iter().map(|slot| slot.element).cycle();
    let cycle: Vec<u64> = elements
        .zip(list)
        .map(|(element, number)| numbers::bits(element, number))
        .try_collect()?;

    // Zeros have one form in a Plan, so that listing them changes no revision.
    if cycle.iter().all(|bits| *bits == 0) {
        return Ok(zeros());
    }
    Ok(Values::Cycle(cycle))
}

/// Returns what new memory holds, from its keys `len` and `data`.
///
/// Without `data`, it holds zeros. A list that is shorter than `len` repeats.
pub fn initial_contents(
    layout: &Layout,
    len: Option<usize>,
    data: &Option<DataValue>,
    files: &mut CaseFiles,
) -> Result<Data, KeyError> {
    let Some(value) = data else {
        let len = len.ok_or("a buffer needs `data` or `len`")?;
        return Ok(checked_data(layout, len, zeros())?);
    };

    let given = parse_data_of_any_size(layout, value, len, files)?;
    let len = len.unwrap_or(given.len);
    if given.len > len {
        return Err(format!(
            "`data` has {} items, but `len` is {len}; shorten `data`, or make the memory larger",
            given.len
        )
        .into());
    }

    if let Some(name) = file_name(value)
        && given.len != len
    {
        let count = given.len;
        return Err(format!("`{name}` holds {count} items, but the memory has {len}").into());
    }
    let is_series = !value.get_ref().is_array();
    if is_series && given.len != len {
        let message = "the series and the buffer have different `len`s; remove that of the series";
        return Err(message.into());
    }
    Ok(checked_data(layout, len, given.values)?)
}

fn zeros() -> Values {
    Values::Cycle(Vec::new())
}

/// Makes `len` items, if a buffer can have that many.
fn checked_data(layout: &Layout, len: usize, values: Values) -> Result<Data, String> {
    if len == 0 {
        return Err("`len` must be at least 1".to_owned());
    }
    check_len(layout, len, limits::LARGE_BUFFER, "a buffer")?;

    Ok(Data {
        layout: layout.clone(),
        len,
        values,
    })
}

fn check_len(layout: &Layout, len: usize, max_size: usize, purpose: &str) -> Result<(), String> {
    let max_len = max_size / layout.size();
    if len > max_len {
        let limit = limits::describe_size(max_size);
        return Err(format!(
            "{len} items are more than the limit of {limit} for {purpose}; use at most {max_len}"
        ));
    }
    Ok(())
}

/// Makes a buffer. One that lives in the host's memory cannot be written in pieces.
pub fn buffer(
    data: Data,
    access: Option<Access>,
    host: Option<HostMemory>,
) -> Result<Memory, String> {
    if host == Some(HostMemory::Use) {
        refuse_large(&data, "`host = \"use\"`")?;
    }
    Ok(Memory::Buffer {
        data,
        access: access.unwrap_or_default(),
        host: host.unwrap_or_default(),
    })
}
