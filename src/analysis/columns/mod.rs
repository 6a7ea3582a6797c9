//! Sums up the results of one stack, and compares one stack with another.

pub mod cause;
pub mod cell;
pub mod column;
pub mod column_cell;
pub mod condition_changes;
mod differences;
pub mod result_summary;
pub mod tally;
pub mod times;
