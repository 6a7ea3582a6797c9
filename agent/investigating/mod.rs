//! Finds out more about one failure: whose fault it is, how small it gets, and what avoids it.

pub mod blame;
pub mod oclgrind;
pub mod reduce;
pub mod workaround;
