//! Holds the parts of a result that a cell needs.

use chrono::{DateTime, Utc};

use crate::model::{Lockup, RunNo, Status};

/// Identifies one result of a cell by its run. These sort by time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ResultRef {
    pub at: DateTime<Utc>,
    pub run: RunNo,
    pub status: Status,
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
