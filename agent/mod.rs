//! Runs cases on the drivers of this machine.
//!
//! From the outside in: every command goes through the `service`; its `runner` spreads cases over
//! `session`s; `confirm` repeats a failure; a session starts a worker `process` and has `supervise`
//! follow it. Those report facts, and `judge` alone turns them into a verdict.

pub mod beside;
mod conditions;
mod confirm;
mod deadline;
pub mod discovery;
mod driver;
pub mod fitness;
mod includes;
pub mod interrupt;
pub mod investigate;
mod judge;
pub mod lockup;
mod process;
mod protocol;
pub mod runner;
mod schedule;
pub mod service;
mod session;
mod stop;
mod supervise;
mod switches;
pub mod system;
pub mod upload;
mod waits;
pub mod worker;
