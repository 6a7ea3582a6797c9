//! Reads the resource limits that a worker inherits from the agent.

use std::collections::BTreeMap;

/// Returns no limits. Windows has no `ulimit`, and the size of a stack is written in the program.
pub fn process_limits() -> BTreeMap<String, u64> {
    BTreeMap::new()
}
