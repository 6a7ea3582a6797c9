//! Finds what a Plan asks wrongly, whatever format it came from. No driver is judged on such a Plan.

mod arguments;
mod memory;
mod options;
mod range;
#[cfg(test)]
mod tests;

pub use arguments::{retyped_argument, wrong_argument};
pub use range::{RangeKey, wrong_range};

use crate::{
    model::{
        Phase, Plan,
        plan::{Via, spirv},
    },
    opencl_c::signatures::Signatures,
};

/// Something that the specification has a driver refuse, or leaves undefined.
#[derive(Debug)]
struct Violation {
    message: String,
    /// The errors that a driver may answer with. With none, a case cannot expect it.
    errors: &'static [&'static str],
    phase: Phase,
}

impl Violation {
    fn is_expected_by(&self, plan: &Plan) -> bool {
        let Some(refusal) = &plan.refusal else {
            return false;
        };
        self.errors
            .iter()
            .any(|error| refusal.accepts(error, self.phase))
    }
}

/// Returns the first mistake that the Plan does not expect a driver to refuse.
pub fn validate(plan: &Plan) -> Result<(), String> {
    let mut violations = options::violations(plan);
    if plan.build.via == Via::Spirv && spirv::Module::read(&plan.build.source).is_none() {
        violations.push(Violation {
            message: "`build.spirv` is no SPIR-V module".into(),
            errors: &["CL_INVALID_VALUE", "CL_BUILD_PROGRAM_FAILURE"],
            phase: Phase::Build,
        });
    }
    if plan.takes_steps() {
        violations.extend(memory::violations(plan));
        violations.extend(range::violations(plan));
        violations.extend(arguments::violations(plan, &Signatures::of(&plan.build)));
    }
    match violations
        .into_iter()
        .find(|violation| !violation.is_expected_by(plan))
    {
        Some(violation) => Err(violation.message),
        None => Ok(()),
    }
}
