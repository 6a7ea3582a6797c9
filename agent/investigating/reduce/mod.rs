//! Shrinks a failing case while it fails in the same way on one driver and passes on another.
//!
//! `simpler_plans`, `cuts` and `cvise` propose candidates, the `oracle` tests each on the drivers,
//! and the `reducer` keeps those that still show the fault.

mod cautious_cuts;
mod cuts;
mod cvise;
mod oracle;
mod reducer;
mod simpler_plans;
mod sources;
mod symptom;

pub use oracle::{Oracle, ReduceSessions};
pub use reducer::{OutOfTime, ReduceListener, Reducer};
pub use sources::count_source_lines;
