//! Finds the versions over which a case fails.

pub mod fault;
pub mod find;
