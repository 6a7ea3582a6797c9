//! What results mean. Pure functions, with no IO.

pub mod advice;
mod cell;
mod column;
pub mod compare;
pub mod conditions;
pub mod diagnostic;
pub mod doubt;
mod entries;
mod fault;
pub mod gate;
pub mod group;
mod history;
mod lineage;
pub mod logs;
pub mod matrix;
pub mod pick;
pub mod sift;
mod tally;
mod times;
mod triage;
pub mod vendors;
mod walk;

pub use cell::{Cell, ResultRef, ResultSummary, Standing};
pub use column::{Cause, Column, RunProgress};
pub use conditions::ConditionChange;
pub use entries::{ComparisonEntry, FaultEntry, Release, SlowdownEntry, StackEntry};
pub use fault::{ColumnCell, Fault, StackStep};
pub use history::{Catalog, DeviceRule, History};
pub use lineage::Lineage;
pub use tally::Tally;
pub use times::{Slowdown, Times};
pub use triage::{Mark, PromiseState};

#[cfg(test)]
mod tests;
