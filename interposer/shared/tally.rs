//! The layout of the file in which all processes of an application count for a task.
//!
//! It has a fixed size, so a million launches take no more room than one.

use std::sync::atomic::{AtomicI32, AtomicU64};

use super::super::record::Text;

/// At most this many launches are picked.
pub const MAX_LAUNCHES: u64 = 500;
/// The status of a call that has not returned. No function of OpenCL has a positive one.
pub const NO_STATUS_YET: i32 = 1;

/// A file of zeros is an empty tally, and any bytes are a valid one.
#[repr(C)]
pub struct Tally {
    pub launches: AtomicU64,
    pub picked_launches: AtomicU64,
    /// The kernels of a substitution were launched this often, and so many launches were replaced.
    pub launches_to_replace: AtomicU64,
    pub replaced_launches: AtomicU64,
    /// These launches are running, and the agent was not told of them. Zero is a free place.
    pub unpicked_in_progress: [AtomicU64; 64],

    /// This hash table counts kernels and their shapes, for the sample.
    pub counters: [Counter; 8192],
    /// This hash table has the launches that cannot be captured, by kernel and reason.
    pub omissions: [OmissionEntry; 256],
    /// This many more did not fit into that table.
    pub further_omissions: AtomicU64,

    /// The next call goes to this place in `calls`, which is a ring.
    pub call_count: AtomicU64,
    pub calls: [CallEntry; 256],
}

#[repr(C)]
pub struct Counter {
    /// This is zero while the counter is free.
    pub hash: AtomicU64,
    pub count: AtomicU64,
}

#[repr(C)]
pub struct OmissionEntry {
    pub counter: Counter,
    pub kernel: Text<236>,
    pub reason: Text<252>,
}

#[repr(C)]
pub struct CallEntry {
    pub name: Text<40>,
    pub status: AtomicI32,
}
