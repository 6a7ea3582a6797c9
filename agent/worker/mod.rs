//! The child process that loads a driver. All OpenCL calls are in this module.
//!
//! `serve` is the main loop, and hands each request to `devices` or `requests`. An `execution` owns
//! the OpenCL objects of one attempt, and carries out the Plan with `program`, `memory`, `transfer`
//! and `launch`. All of them call OpenCL through `api`, and report to the agent through `channel`.

// This comes first, because the other modules use its macros.
#[macro_use]
mod api;
mod application;

mod channel;
mod contexts;
mod describe;
mod device_info;
mod devices;
mod execution;
pub mod header_copies;
mod host_memory;
mod image_blocks;
mod kernels;
mod large_memory;
mod launch;
mod memory;
mod parameters;
mod program;
mod progress;
mod requests;
mod serve;
mod transfer;

pub use serve::serve;
