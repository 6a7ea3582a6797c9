//! Holds the parts of a result that a cell needs.

use chrono::{DateTime, Utc};

use crate::model::{Lockup, RunNo, Status};

/// Identifies one result of a cell by its run. These sort by time.
///
/// Of two results with the same time the worse one is later, so the order of import does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ResultRef {
    /// This only orders results. A run with a date in the future comes before all others.
    pub at: DateTime<Utc>,
    pub status: Status,
    pub run: RunNo,
}

/// Everything that a cell takes from one result.
#[derive(Clone, Copy, Debug)]
pub struct ResultSummary {
    pub result: ResultRef,
    /// The case passed, but only after an attempt in a fresh worker had failed.
    pub is_flake: bool,
    pub lockup: Option<Lockup>,
    pub build_ns: Option<i64>,
    pub kernel_ns: Option<i64>,
}
