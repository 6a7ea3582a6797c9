//! The limits that a worker inherits from the agent.

use crate::model::ProcessLimit;

/// Windows has no `ulimit`, and the size of a stack is written in the program.
pub fn process_limits() -> Vec<(ProcessLimit, u64)> {
    Vec::new()
}
