//! Runs cases in worker processes, and gathers the facts that `judging` needs.
//!
//! `discovery` finds the devices, and `schedule` decides what each of them runs. From there on,
//! each module calls the next:
//!
//! 1. `runner` spreads the cases over threads.
//! 2. `confirm` attempts one case until its result can be believed. `test_suite` does so for a
//!    command that reports on its tests.
//! 3. `session` makes one attempt, in a worker that it starts or reuses.
//! 4. `execution` has that worker carry out a Plan, and asks `judging` for the verdict.
//! 5. `supervisor` listens to the worker until it answers, dies or misses its deadline.
//! 6. `process` starts and ends the worker's process.
//!
//! Threads that share a GPU take turns on it, through `card`.

pub mod application;
pub mod card;
mod clock;
pub mod confirm;
pub mod crowding;
pub mod deadline;
pub mod device_filter;
pub mod discovery;
mod execution;
pub mod health;
pub mod lanes;
pub mod lockup_policy;
pub mod memory_reading;
mod process;
mod processor_waits;
pub mod ready_worker;
pub mod runner;
pub mod schedule;
pub mod session;
mod supervisor;
mod test_suite;
