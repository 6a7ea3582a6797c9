//! Works out what results mean. Everything here is a pure function, with no IO.
//!
//! Each folder builds on those before it:
//!
//! 1. `vendors` reads versions and device names, and `logs` reads what drivers print.
//! 2. `columns` sums up the results of one stack, in one cell for each revision of a case.
//! 3. `faults` finds the versions over which a case fails.
//! 4. `history` groups the columns into lineages, and holds their faults.
//! 5. `queries` answers the questions of pages, commands and the API.
//! 6. `news` keeps the log of what has been announced.
//! 7. `explain` finds the faults that a pasted text points to.
//!
//! To learn what a given history means, read `columns/cell.rs`, `history/lineage.rs` and
//! `faults/find.rs`, in that order.

pub mod columns;
pub mod explain;
mod faults;
mod history;
pub mod logs;
pub mod news;
pub mod queries;
#[cfg(test)]
mod tests;
pub mod vendors;

pub use columns::{
    cause::Cause,
    cell::{Cell, Standing},
    column::{Column, MachineRuns, RunProgress, SILENCE_TIMEOUT},
    column_cell::ColumnCell,
    condition_changes::ConditionChange,
    result_summary::{ResultRef, ResultSummary},
    tally::Tally,
    times::Times,
};
pub use faults::fault::{Fault, StackStep};
pub use history::{
    Catalog, History, NewestVerdict,
    device_rules::DeviceRule,
    lineage::{Lineage, LineageColumn},
    marks::{Mark, PromiseState},
    names::StackNames,
    slowdowns::Slowdown,
};
pub use queries::json_entries::{
    ComparisonEntry, FaultEntry, SlowdownEntry, StackEntry, StackVersions,
};
