//! Keeps the log of regressions, fixes and broken promises that the feed and the webhook read.
//!
//! The bounds of a fault move as more versions arrive. So an entry notes the stacks on which each of
//! its faults was seen, and knows the fault again by any one of them.

mod entry;
mod event;
mod update;
mod wording;

pub use entry::{NewsEntry, NewsKind};
pub use event::RunStates;
pub use update::{EarlierPost, NewsUpdate};
