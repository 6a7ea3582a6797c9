//! Shrinks a failing case while it fails in the same way on one driver and passes on another.
//!
//! 1. `baseline` runs the original, and settles the rules of the `oracle`.
//! 2. `passes` list changes, with the help of `source`, `steps`, `arguments` and `sizes`.
//! 3. `search` has the oracle test them, on several sets of `drivers` at once.
//! 4. `reducer` keeps those that still show the fault, and confirms the last.

mod arguments;
mod baseline;
mod change;
mod cleanup;
mod cvise;
mod differences;
mod drivers;
mod oracle;
mod passes;
mod presentation;
mod reducer;
mod scrutiny;
mod search;
mod sizes;
mod source;
mod sources;
mod steps;
mod symptom;
mod unchecked;

pub use baseline::Baseline;
pub use drivers::Drivers;
pub use reducer::{ReduceListener, Reducer};
pub use scrutiny::Scrutiny;
pub use search::OutOfTime;
pub use sources::count_source_lines;
pub use unchecked::Unchecked;
