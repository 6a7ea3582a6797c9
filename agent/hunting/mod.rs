//! Finds faults that no case knows yet, with generated kernels.
//!
//! `generator` makes a `kernel`, `evaluation` works out its answer on the host, and `writing` turns
//! it into a Plan. None of those three needs a driver. `hunt` has a `tester` run the kernels, hands
//! those that go wrong to `reducing`, and keeps one for each of the `causes`.

mod backlog;
mod causes;
mod evaluation;
mod finding;
mod generator;
mod hunt;
mod kernel;
mod lane;
mod reducing;
mod seeds;
mod state;
mod tester;
mod verification;
mod writing;

pub use causes::KnownCases;
pub use finding::{Finding, case_info};
pub use generator::{generate, seeds_from};
pub use hunt::hunt;
pub use state::{HuntListener, HuntRequest, Tally};
