//! Finds what a Plan asks wrongly, whatever its format was. No driver is judged on such a Plan.
//!
//! A message from this folder is stored as the message of a `blocked` verdict.

mod arguments;
mod memory;
mod options;
mod range;
#[cfg(test)]
mod tests;
mod violation;

pub use arguments::{integer_float_mismatch, mismatched_argument};
pub use range::{RangeKey, range_error};
use violation::{Violation, first_unexpected};

use crate::{
    model::{
        Phase, Plan,
        plan::{Build, BuildMethod, spirv},
    },
    opencl_c::signatures::Signatures,
};

/// Fails with the first mistake that the Plan does not expect a driver to refuse.
pub fn validate(plan: &Plan) -> Result<(), String> {
    let mut violations = options::violations(plan);
    violations.extend(invalid_spirv(&plan.build));

    if plan.has_steps_to_run() {
        violations.extend(memory::violations(plan));
        violations.extend(range::violations(plan));
        violations.extend(arguments::violations(plan, &Signatures::of(&plan.build)));
    }

    match first_unexpected(violations, plan) {
        Some(message) => Err(message),
        None => Ok(()),
    }
}

fn invalid_spirv(build: &Build) -> Option<Violation> {
    if build.via != BuildMethod::Spirv || spirv::Module::read(&build.source).is_some() {
        return None;
    }
    Some(Violation {
        message: "`build.spirv` is no SPIR-V module".into(),
        errors: &["CL_INVALID_VALUE", "CL_BUILD_PROGRAM_FAILURE"],
        phase: Phase::Build,
    })
}
