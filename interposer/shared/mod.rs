//! What the agent and the interposer agree on for a task. Both compile this folder.

pub mod messages;
pub mod tally;
pub mod wire;
