//! Finds out more about one failure.
//!
//! `check` says whose fault it is, `reduction` how small the case can get, and `workaround` what
//! avoids the failure. The first two record no results, and run the case through an
//! [`Investigation`].

pub mod check;
pub mod conclusion;
mod investigation;
pub mod oclgrind;
pub mod quote;
pub mod reduce;
pub mod reduction;
pub mod workaround;

pub use investigation::{Investigation, InvestigationRequest};
