//! The SQLite file.

pub mod fleet;
pub mod reporting;
pub mod views;
