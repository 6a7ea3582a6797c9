//! What results mean. These are pure functions, with no IO.
//!
//! Results are summed up in `columns`. Along the columns of a lineage, `faults` finds where a case
//! broke. The `history` holds both, and `queries` answers questions about it.

pub mod columns;
mod faults;
mod history;
pub mod logs;
pub mod queries;
#[cfg(test)]
mod tests;
pub mod vendors;

pub use columns::{
    cell::{Cell, ResultRef, ResultSummary, Standing},
    column::{Cause, Column, RunProgress},
    condition_changes::ConditionChange,
    tally::Tally,
    times::{Slowdown, Times},
};
pub use faults::fault::{ColumnCell, Fault, StackStep};
pub use history::{
    Catalog, DeviceRule, History,
    lineage::Lineage,
    marks::{Mark, PromiseState},
};
pub use queries::json_entries::{ComparisonEntry, FaultEntry, Release, SlowdownEntry, StackEntry};
