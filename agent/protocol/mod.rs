//! What the agent and a worker say to each other.
//!
//! Requests go to the worker's stdin and events come back on a pipe of their own, one JSON value a
//! line. Drivers write to stdout and stderr, so those carry only [`Mark`]s.

pub mod stop;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::protocol::stop::PassEnd;
use crate::{
    model::{Phase, Plan, Stack, plan::ClVersion},
    opencl_c::signatures::Signatures,
};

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
    Execute(Box<PlanRequest>),
    /// Builds the program, and asks what its kernels take. Nothing is launched.
    Inspect(Box<PlanRequest>),
}

#[derive(Serialize, Deserialize)]
pub struct PlanRequest {
    pub place: DeviceIndex,
    pub plan: Plan,
    pub include_folder: Option<PathBuf>,
}

/// Whose code a worker is running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Actor {
    #[default]
    Clmatrix,
    Driver,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    Listed(DeviceList),
    Inspected(Signatures),
    Entered(Phase),
    AtWork(Actor),
    /// The driver has run a kernel or filled memory of ours, so it may have written where it should not.
    DriverWrote,
    /// The build logs so far.
    Logged(String),
    Built {
        seconds: f64,
    },
    /// A call has failed, and little more memory is to be had.
    MemoryShort,
    /// Sent before anything is released.
    Ended(Box<PassEnd>),
    /// The worker is ready for the next request.
    Released,
    /// A fault of ours.
    Panicked(String),
}

/// Where a device is in the loader's lists.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DeviceIndex {
    pub platform: usize,
    pub device: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct DeviceList {
    pub devices: Vec<ListedDevice>,
    /// The names of the platforms without a device.
    pub empty: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedDevice {
    pub place: DeviceIndex,
    /// As far as the driver tells it.
    pub stack: Stack,
    pub capabilities: Capabilities,
    /// `0000:01:00.0`
    pub pci_address: Option<String>,
}

/// What decides skips, and is not worth recording with every run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Capabilities {
    pub linker: bool,
    /// The newest version of SPIR-V that it takes.
    pub spirv: Option<ClVersion>,
    pub embedded_profile: bool,
    pub little_endian: bool,
    /// The values that `-cl-std` takes. Only a device of OpenCL 3.0 lists them.
    pub languages: Vec<ClVersion>,
    pub work_item_sizes: Vec<usize>,
    /// Only a device of OpenCL 3.0 says whether work-groups can be uneven.
    pub uneven_groups: Option<bool>,
    /// The bits of `CL_DEVICE_SINGLE_FP_CONFIG`.
    pub float_config: Option<u64>,
    pub doubles: bool,
    pub image_limits: ImageLimits,
}

/// The largest images, in pixels. What a device does not say is `None`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ImageLimits {
    pub plane: [Option<u64>; 2],
    pub volume: [Option<u64>; 3],
    pub array_length: Option<u64>,
}

/// A line that a worker writes to stdout or stderr, to say what the text before it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OutputMarker {
    /// Nothing that is judged.
    Chatter,
    /// What the launch at this index of the Plan's steps printed.
    Printed(usize),
    /// The last of a request.
    End,
    /// The worker is crashing, and little more memory is to be had.
    MemoryShort,
    /// The last before a crash. A backtrace follows.
    Crashed,
}

impl OutputMarker {
    /// With a line end before it too, since the driver's text may lack one.
    pub fn line(self, nonce: &str) -> String {
        format!(
            "\n{nonce}{}\n",
            serde_json::to_string(&self).expect("a plain enum")
        )
    }

    pub fn read(line: &[u8], nonce: &str) -> Option<Self> {
        serde_json::from_slice(line.strip_prefix(nonce.as_bytes())?).ok()
    }
}

/// The lines for a crashing worker to write. They are made in advance, since it cannot allocate.
pub struct CrashMarkers {
    #[cfg_attr(
        windows,
        expect(dead_code, reason = "there, the exit status tells of a shortage")
    )]
    pub memory_short: String,
    pub crashed: String,
}
