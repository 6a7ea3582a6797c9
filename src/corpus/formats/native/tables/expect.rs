//! Reads the `[expect]` table and `build.expect`, the two ways in which a case expects an error.

use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use crate::{
    corpus::{formats::native::key_error::KeyError, suggestions::unknown_name_message},
    model::{Phase, cl_error, plan::ExpectedError},
};

#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table with `errors`, `phase` or `optional`"
)]
pub struct ExpectTable {
    errors: Vec<Spanned<String>>,
    phase: Option<Phase>,
    optional: bool,
}

/// The value of `build.expect`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BuildExpect {
    Ok,
    Error,
    /// Both a refused build and the right results pass.
    Either,
}

pub fn expected_error(
    build_expect: &Option<Spanned<BuildExpect>>,
    table: &Option<ExpectTable>,
) -> Result<Option<ExpectedError>, KeyError> {
    if let Some(build_expect) = build_expect
        && *build_expect.get_ref() != BuildExpect::Ok
    {
        if table.is_some() {
            let message = "give either `build.expect` or an `expect` table";
            return Err(KeyError::at(build_expect, message));
        }
        return Ok(Some(ExpectedError {
            optional: *build_expect.get_ref() == BuildExpect::Either,
            ..ExpectedError::build_failure()
        }));
    }

    let Some(table) = table else {
        return Ok(None);
    };
    Ok(Some(ExpectedError {
        errors: table.errors.iter().map(error_name).try_collect()?,
        phase: table.phase,
        optional: table.optional,
    }))
}

fn error_name(value: &Spanned<String>) -> Result<String, KeyError> {
    let name = value.get_ref();
    if cl_error::code(name).is_none() {
        let message = unknown_name_message("OpenCL error", name, cl_error::names());
        return Err(KeyError::at(value, message));
    }
    Ok(name.clone())
}
