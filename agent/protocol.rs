//! What the agent and a worker say to each other.
//!
//! Requests go to the worker's stdin and events come back on a pipe of their own, one JSON value a
//! line. Drivers write to stdout and stderr, so those carry only [`Mark`]s.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::{Outcome, Phase, Plan, Stack, plan::ClVersion};

/// The handle of the pipe for events.
pub const EVENTS_VARIABLE: &str = "CLMATRIX_WORKER_EVENTS";
/// A random word that starts each mark. It also tells a worker's descendants from other processes.
pub const NONCE_VARIABLE: &str = "CLMATRIX_WORKER";
/// The folder that goes with the worker.
pub const SCRATCH_VARIABLE: &str = "CLMATRIX_WORKER_SCRATCH";
/// The driver that the worker is for.
#[cfg(windows)]
pub const LIBRARY_VARIABLE: &str = "CLMATRIX_WORKER_LIBRARY";

#[derive(Serialize, Deserialize)]
pub enum Request {
    List,
    Execute { place: Place, plan: Box<Plan>, include_folder: Option<PathBuf> },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    Listed(Listing),
    Entered(Phase),
    /// The build logs so far.
    Logged(String),
    Built {
        seconds: f64,
    },
    /// Sent before anything is released.
    Ended(Box<Outcome>),
    /// The worker is ready for the next request.
    Released,
    /// A fault of ours.
    Panicked(String),
}

/// Where a device is in the loader's lists.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Place {
    pub platform: usize,
    pub device: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub devices: Vec<Listed>,
    /// The names of the platforms without a device.
    pub empty: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Listed {
    pub place: Place,
    /// As far as the driver tells it.
    pub stack: Stack,
    pub abilities: Abilities,
    /// `0000:01:00.0`
    pub pci_address: Option<String>,
}

/// What decides skips, and is not worth recording with every run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Abilities {
    pub linker: bool,
    pub spirv: bool,
    pub little_endian: bool,
    /// The values that `-cl-std` takes. Only a device of OpenCL 3.0 lists them.
    pub languages: Vec<ClVersion>,
    pub work_item_sizes: Vec<usize>,
}

/// A line that a worker writes to stdout or stderr, to say what the text before it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// Nothing that is judged.
    Chatter,
    /// What the launch at this index of the Plan's steps printed.
    Printed(usize),
    /// The last of a request.
    End,
    /// The last before a crash. A backtrace follows.
    Crashed,
}

impl Mark {
    /// With a line end before it too, since the driver's text may lack one.
    pub fn line(self, nonce: &str) -> String {
        format!("\n{nonce}{}\n", serde_json::to_string(&self).expect("a plain enum"))
    }

    pub fn read(line: &[u8], nonce: &str) -> Option<Self> {
        serde_json::from_slice(line.strip_prefix(nonce.as_bytes())?).ok()
    }
}
