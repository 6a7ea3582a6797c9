//! What results mean. Pure functions, with no IO.

pub mod vendors;
