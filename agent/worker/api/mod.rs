//! A thin layer over OpenCL: calls that name themselves when they fail, and objects that release
//! themselves.
//!
//! The worker uses no binding's helpers. They make calls of their own, lose build logs and panic on
//! a driver's error, and all of that would look like the driver's doing.

// This comes first, because the other modules use its macros.
#[macro_use]
mod calls;

pub mod entry;
mod error;
mod objects;
mod values;

pub use error::ClError;
pub use objects::{ClEvent, Context, DeviceHandles, Kernel, Mem, Program, Queue, Sampler};
pub use values::{c_string, query_list, string_from_driver};
