//! Reads the devices from the output of `clinfo`, which may stand in the middle of a post.

mod device_type;
mod json;
mod text;

use crate::{model::Stack, text::pattern};

/// Says why output that [`is_short_list`] is of no use.
pub const SHORT_LIST_PROBLEM: &str =
    "`clinfo -l` names no driver version. Give the whole output of `clinfo`";

/// Returns a stack for each device that the output lists.
pub fn parse_stacks(output: &str) -> Vec<Stack> {
    json::parse_stacks(output).unwrap_or_else(|| text::parse_stacks(output))
}

pub fn is_short_list(output: &str) -> bool {
    pattern!(r"(?m)-- Device #\d+: |^0: .*\r?\n0\.0: ").is_match(output)
}
