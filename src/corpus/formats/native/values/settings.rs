//! Reads `options`, `env`, `timeout` and `repeat`, each of which is a key of several tables.

use std::collections::BTreeMap;

use toml::Spanned;

use crate::{
    corpus::formats::{
        checked_values::checked_options,
        native::key_error::{KeyError, Locate},
    },
    model::limits,
    opencl_c::source,
};

const MAX_REPEAT: u32 = 1_000_000;

pub fn options(value: &Spanned<String>) -> Result<String, KeyError> {
    checked_options(value.get_ref()).at(value)
}

pub fn options_or_empty(key: &Option<Spanned<String>>) -> Result<String, KeyError> {
    match key {
        Some(value) => options(value),
        None => Ok(String::new()),
    }
}

pub fn environment(
    table: &BTreeMap<String, Spanned<String>>,
) -> Result<BTreeMap<String, String>, KeyError> {
    let mut variables = BTreeMap::new();
    for (name, value) in table {
        let error = |cure| {
            let message = format!("`{name}` cannot be set as an environment variable; {cure}");
            KeyError::at(value, message)
        };
        if !source::is_identifier(name) {
            return Err(error(
                "name it with letters, digits and `_`, and no digit first",
            ));
        }
        if value.get_ref().contains('\0') {
            return Err(error("remove the NUL from its value"));
        }
        variables.insert(name.clone(), value.get_ref().clone());
    }
    Ok(variables)
}

/// Returns the timeout in seconds.
pub fn timeout(key: &Option<Spanned<f64>>) -> Result<Option<f64>, KeyError> {
    match key {
        Some(seconds) => limits::check_timeout(*seconds.get_ref())
            .map(Some)
            .at(seconds),
        None => Ok(None),
    }
}

/// Returns how many rounds follow the first, as a Plan counts them. `repeat = 3` is two repeats.
pub fn repeats(key: &Option<Spanned<u32>>) -> Result<u32, KeyError> {
    let Some(value) = key else {
        return Ok(0);
    };

    let rounds = *value.get_ref();
    if !(1..=MAX_REPEAT).contains(&rounds) {
        let message = format!("`repeat` must be from 1 to {MAX_REPEAT}");
        return Err(KeyError::at(value, message));
    }
    Ok(rounds - 1)
}
