//! Finds the known faults that a pasted log, or the drivers in a pasted `clinfo`, point to.
//!
//! Each recorded failure gives `clues`: the `phrases` of its logs that only a driver's fault prints,
//! and the top `frames` of its backtrace. `matches` looks for those in the text, after both have been
//! cut down to `words`. `outlook` says what is known of one version of a driver.

mod answer;
mod clues;
mod entries;
mod frames;
mod knowledge;
mod matches;
mod next_step;
mod outlook;
mod phrases;
#[cfg(test)]
mod tests;
mod words;

pub use answer::Answer;
pub use knowledge::{Knowledge, KnownFault};
pub use matches::MatchGroup;
pub use outlook::Outlook;
