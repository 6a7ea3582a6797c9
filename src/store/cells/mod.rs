//! The derived table `cells`, which sums up all results of one revision on one stack.
//!
//! Ingest, a rebuild and a view of a past date all add results to a cell with the same function,
//! so they cannot disagree.

mod derive;
mod table;

pub use derive::{CaseScope, add_result, derive_from_results, rebuild};
pub use table::{StackCells, load, load_range, save};
