//! A small library between an application and a driver, which notes what the application does.
//!
//! To the OpenCL loader it is a driver, so it works with every loader. It loads the real driver,
//! shows only the device under test, and puts hooks into the driver's own dispatch table. Objects
//! are not wrapped, so callbacks and extension functions work as they do without it.
//!
//! `build.rs` compiles this folder with nothing but the standard library, and the agent carries
//! the result. The two share only `record.rs` and `shared/`.

#![cfg(all(target_os = "linux", target_pointer_width = "64"))]

mod calls;
mod card_turn;
mod device;
mod dispatch;
mod driver;
mod entry;
mod hooks;
mod kernel_cache;
mod notes;
#[allow(dead_code, reason = "the agent uses the other half")]
mod record;
#[allow(dead_code, reason = "the agent uses the other half")]
mod shared;
mod system;
mod task;
