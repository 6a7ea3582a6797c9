//! Finds the versions of a driver between which a case broke. `search` decides which to try next.

pub mod records;
pub mod search;
