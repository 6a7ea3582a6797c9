//! What the agent and the interposer agree on: some variables, and the layout of a shared file.
//!
//! Every process of an application maps that file. What it has noted there outlasts its crash,
//! and a note costs no system call.

use std::sync::atomic::{AtomicI32, AtomicU8, AtomicU32, AtomicU64, Ordering::Relaxed};

/// This variable holds the path of the shared file.
pub const RECORD_VARIABLE: &str = "CLMATRIX_INTERPOSER_RECORD";
/// This one names the real driver's library.
pub const DRIVER_VARIABLE: &str = "CLMATRIX_INTERPOSER_DRIVER";
/// These three pick the device under test.
pub const PLATFORM_INDEX_VARIABLE: &str = "CLMATRIX_INTERPOSER_PLATFORM_INDEX";
pub const DEVICE_INDEX_VARIABLE: &str = "CLMATRIX_INTERPOSER_DEVICE_INDEX";
pub const DEVICE_NAME_VARIABLE: &str = "CLMATRIX_INTERPOSER_DEVICE_NAME";

/// The dispatch table of OpenCL 3.0 has this many functions.
pub const SLOT_COUNT: usize = 149;
/// Launches of further kernels are counted, but not by name.
pub const MAX_KERNELS: usize = 256;
const MAX_CALLS_IN_PROGRESS: usize = 256;

/// A file of zeros is an empty record, and any bytes are a valid one.
///
/// A call is known by its number, which is its slot in the dispatch table plus one. Zero is no call.
#[repr(C)]
pub struct Record {
    /// This many processes have started to load the driver.
    pub loads: AtomicU64,
    /// The driver or its device could not be found, for this reason.
    pub load_error: Text<1024>,
    pub call_names: [Text<60>; SLOT_COUNT],

    pub contexts: AtomicU64,
    pub programs_built: AtomicU64,
    pub programs_from_binaries: AtomicU64,
    pub failed_builds: AtomicU64,
    pub first_failed_build_log: Text<{ 64 << 10 }>,

    pub launches: AtomicU64,
    pub kernels: [KernelEntry; MAX_KERNELS],
    /// This is the place in `kernels` of the one that was enqueued last, plus one.
    pub last_kernel: AtomicU32,

    pub first_error_call: AtomicU32,
    pub first_error_code: AtomicI32,
    /// This many kernels had been launched when the last error came.
    pub launches_at_last_error: AtomicU64,

    pub calls_in_progress: [CallInProgress; MAX_CALLS_IN_PROGRESS],
}

#[repr(C)]
pub struct KernelEntry {
    /// This is zero while the entry is free.
    pub name_hash: AtomicU64,
    pub launches: AtomicU64,
    pub name: Text<236>,
}

/// Each has a cache line of its own, so that threads do not slow each other down.
#[repr(C, align(64))]
pub struct CallInProgress(pub AtomicU32);

/// Holds the first `CAPACITY` bytes of a text.
#[repr(C)]
pub struct Text<const CAPACITY: usize> {
    length: AtomicU32,
    bytes: [AtomicU8; CAPACITY],
}

impl<const CAPACITY: usize> Text<CAPACITY> {
    pub fn set(&self, text: &[u8]) {
        for (place, &byte) in self.bytes.iter().zip(text) {
            place.store(byte, Relaxed);
        }
        self.length.store(text.len().min(CAPACITY) as u32, Relaxed);
    }

    /// Returns `None` if the text is empty.
    pub fn get(&self) -> Option<String> {
        let length = self.length.load(Relaxed) as usize;
        if length == 0 {
            return None;
        }
        let bytes = self.bytes.iter().take(length);
        let bytes: Vec<u8> = bytes.map(|byte| byte.load(Relaxed)).collect();
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}
