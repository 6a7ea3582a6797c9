//! Runs cases in worker processes, and gathers the facts that `judging` needs.

pub mod confirm;
pub mod deadline;
pub mod discovery;
pub mod lockup_policy;
pub mod process;
pub mod processor_waits;
pub mod runner;
pub mod schedule;
pub mod session;
pub mod supervise;
