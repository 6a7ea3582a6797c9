//! Tells whether two failures have the same cause.
//!
//! Nobody can see into a driver. But once a kernel is reduced, all that is left in it is needed for
//! the failure. So the way in which it fails and the constructs that it has stand for the cause.

mod cause;
mod constructs;
mod known;
mod symptom;

pub use cause::Cause;
pub use constructs::Construct;
pub use known::KnownCases;
pub use symptom::Symptom;
