//! Reads and compares what drivers print.

pub mod diagnostic;
pub mod diff;
