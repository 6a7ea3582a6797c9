//! Runs cases on the drivers of this machine.
//!
//! From the outside in: `runner` spreads cases over `session`s; `confirm` repeats a failure; a
//! session starts a worker `process` and has `supervise` follow it; `verdict` names the outcome.

pub mod beside;
pub mod confirm;
mod deadline;
pub mod discovery;
mod driver;
pub mod fitness;
pub mod includes;
pub mod interrupt;
pub mod investigate;
mod journal;
pub mod lockup;
mod process;
mod protocol;
pub mod recorder;
pub mod recovery;
pub mod runner;
pub mod schedule;
pub mod session;
mod supervise;
mod switches;
pub mod system;
pub mod upload;
mod verdict;
pub mod worker;
