//! The results of one stack, summed up for each case.

pub mod cell;
pub mod column;
pub mod condition_changes;
pub mod tally;
pub mod times;
