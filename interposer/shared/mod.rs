//! What the agent and the interposer agree on. Both compile this folder.

pub mod messages;
pub mod tally;
pub mod turn;
pub mod wire;
