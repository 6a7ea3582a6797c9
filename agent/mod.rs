//! Runs cases on the drivers of this machine.

pub mod investigate;
pub mod upload;
