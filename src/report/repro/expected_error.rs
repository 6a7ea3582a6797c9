//! Writes the test for the error with which a correct driver answers the Plan.

use itertools::Itertools;

use crate::{
    model::{cl_error, plan::ExpectedError},
    report::c,
};

pub struct ExpectedErrorCode {
    /// The template appends this to its own condition, so each clause begins with `&&`.
    pub condition: String,
    /// This is a string literal.
    pub description: String,
    /// The reproducer also passes if there is no error.
    pub optional: bool,
}

impl ExpectedErrorCode {
    pub fn new(expected: &ExpectedError) -> Self {
        let mut condition = String::new();

        let names = expected.errors.iter();
        let any_error = names.filter_map(|name| error_test(name)).join(" || ");
        if !any_error.is_empty() {
            condition += &format!(" && ({any_error})");
        }
        if let Some(phase) = expected.phase {
            condition += &format!(" && !strcmp(phase, \"{phase}\")");
        }

        Self {
            condition,
            description: c::string(expected.describe()),
            optional: expected.optional,
        }
    }
}

/// Compares with the error's number, since the OpenCL headers hide the names of newer errors.
fn error_test(name: &str) -> Option<String> {
    let code = cl_error::code(name)?;
    Some(format!("error == {code} /* {name} */"))
}
