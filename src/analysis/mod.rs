//! What results mean. Pure functions, with no IO.

pub mod advice;
mod cell;
mod column;
pub mod compare;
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

pub use cell::{Cell, Observation, Seen, Standing};
pub use column::{Cause, Column, Progress};
pub use entries::{Regression, Release, SlowdownEntry, StackEntry};
pub use fault::{Fault, Point};
pub use history::{Catalog, DeviceRule, History};
pub use lineage::Lineage;
pub use tally::Tally;
pub use times::{Slowdown, Times};
pub use triage::{Mark, Outlook};

#[cfg(test)]
mod tests;
