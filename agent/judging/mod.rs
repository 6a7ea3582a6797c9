//! Decides the status of a case that clmatrix runs. No other code does.
//!
//! Everything here is a pure function of the [`Facts`] that the worker, the supervisor and the
//! journal report. When the facts leave doubt, the driver is not blamed.
//!
//! `verdict` is the entry point. For a case that reached a worker, `attempt` reads how the attempt
//! ended, with the help of `stops` and `errors`. Then `other_causes` checks whether the machine,
//! the case or a missing capability is to blame instead of the driver.

mod application;
mod attempt;
pub mod capabilities;
mod errors;
mod facts;
mod lateness;
mod other_causes;
mod stops;
pub mod test_suite;
#[cfg(test)]
mod tests;
mod verdict;

pub use facts::{AttemptFacts, Death, Ending, Facts, LockupEvidence, TimeoutCause, Transcript};
pub use verdict::{is_final_attempt, judge};
