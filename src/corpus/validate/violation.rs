//! Describes one mistake in a Plan, and tells whether the case makes it on purpose.

use crate::model::{Phase, Plan};

/// Something that the specification has a driver refuse, or leaves undefined.
#[derive(Debug)]
pub struct Violation {
    pub message: String,
    /// A driver may answer with any of these errors. If there is none, no case can expect one.
    pub errors: &'static [&'static str],
    /// The driver answers in this phase.
    pub phase: Phase,
}

impl Violation {
    /// Returns whether the Plan expects an error that a driver may answer this violation with.
    fn is_expected_by(&self, plan: &Plan) -> bool {
        let Some(expected_error) = &plan.expected_error else {
            return false;
        };
        self.errors
            .iter()
            .any(|error| expected_error.accepts(error, self.phase))
    }
}

/// Returns the message of the first violation that the Plan does not expect a driver to refuse.
pub fn first_unexpected(violations: Vec<Violation>, plan: &Plan) -> Option<String> {
    violations
        .into_iter()
        .find(|violation| !violation.is_expected_by(plan))
        .map(|violation| violation.message)
}
