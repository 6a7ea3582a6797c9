//! The messages between the agent and a worker.
//!
//! A [`Request`] goes to the worker's stdin, and [`Event`]s come back on a pipe of their own. Each
//! is one line of JSON. Drivers write to stdout and stderr, so the worker puts nothing there but
//! [`OutputMarker`]s.

pub mod application;
mod devices;
mod markers;
mod messages;
pub mod stop;

pub use devices::{Capabilities, DeviceIndex, DeviceList, ImageLimits, ListedDevice};
pub use markers::{CrashMarkers, OutputMarker};
pub use messages::{Actor, Event, PlanRequest, Request, reading_file};

/// This variable gives a worker the handle of the pipe for its events.
pub const EVENTS_VARIABLE: &str = "CLMATRIX_WORKER_EVENTS";

/// This variable holds the nonce, a random word that starts each of a worker's output markers.
/// The worker's descendants inherit it, which tells them from all other processes.
pub const NONCE_VARIABLE: &str = "CLMATRIX_WORKER";

/// This variable names the worker's temporary folder, which is removed when the worker ends.
pub const SCRATCH_VARIABLE: &str = "CLMATRIX_WORKER_SCRATCH";

/// This variable names the library of the driver that the worker is to load.
#[cfg(windows)]
pub const LIBRARY_VARIABLE: &str = "CLMATRIX_WORKER_LIBRARY";
