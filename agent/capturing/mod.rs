//! Runs an application, and turns its builds and launches into Plans.
//!
//! The interposer tells of each step before it happens, and waits until a thread of the agent has
//! dealt with it. `capture` keeps such steps, and `experiments` changes what the application gets.

mod builds;
mod capture;
mod contents;
mod declarations;
mod experiments;
mod images;
mod launch_plan;
mod linking;
mod memory_plan;
mod omission;
mod recorder;
mod retyping;
mod serving;
mod step;
mod storage;
mod tally;

pub use capture::{Capture, Selection, capture, capture_with_listener};
pub use experiments::{Changes, run_changed, run_substituted};
pub use retyping::find_floats_among_bytes;
pub use step::{CapturedStep, StepEnd};
