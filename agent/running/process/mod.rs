//! The agent's side of a worker process: starting it, reading what it writes, and ending it.

mod capture;
mod pipes;
mod worker;

pub use capture::{CapturedOutput, Section};
pub use pipes::{Message, Stream};
pub use worker::Worker;
