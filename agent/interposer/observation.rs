//! Reads what the interposer has noted, once the application has ended.

use std::{
    cmp::Reverse,
    fs,
    path::Path,
    ptr,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use itertools::Itertools;

use super::{RECORD_FILE, record::Record};
use crate::model::{Activity, FailedCall, KernelLaunches, cl_error};

/// All that was seen of an application. Its activity is recorded, and the rest only helps to judge it.
#[derive(Default)]
pub struct Observation {
    pub activity: Activity,
    /// Some process of the application has asked a loader for its platforms.
    pub has_reached_opencl: bool,
    /// The driver could not be loaded into the application, for this reason.
    pub load_error: Option<String>,
    pub has_created_context: bool,
    pub has_launched_since_last_error: bool,
    pub failed_build_log: Option<String>,
}

impl Observation {
    /// Returns `None` if the interposer was not installed in this scratch folder.
    pub fn read(scratch: &Path) -> Option<Self> {
        let bytes = fs::read(scratch.join(RECORD_FILE)).ok()?;
        if bytes.len() != size_of::<Record>() {
            return None;
        }
        // SAFETY: There are enough bytes, and any bytes are a valid record.
        let record = unsafe { ptr::read_unaligned(bytes.as_ptr().cast::<Record>()) };

        let activity = activity(&record);
        Some(Self {
            has_reached_opencl: count(&record.loads) > 0,
            load_error: record.load_error.get(),
            has_created_context: count(&record.contexts) > 0,
            has_launched_since_last_error: activity.launches
                > count(&record.launches_at_last_error),
            failed_build_log: record.first_failed_build_log.get(),
            activity,
        })
    }
}

fn count(counter: &AtomicU64) -> usize {
    counter.load(Relaxed) as usize
}

fn activity(record: &Record) -> Activity {
    let calls_in_progress = record
        .calls_in_progress
        .iter()
        .filter_map(|call| call_name(record, call.0.load(Relaxed)));
    Activity {
        programs_built: count(&record.programs_built),
        programs_from_binaries: count(&record.programs_from_binaries),
        failed_builds: count(&record.failed_builds),
        launches: count(&record.launches),
        kernels: launched_kernels(record),
        first_error: first_error(record),
        calls_in_progress: calls_in_progress.sorted().dedup().collect(),
        last_kernel: last_kernel(record),
    }
}

fn call_name(record: &Record, call_number: u32) -> Option<String> {
    let slot = call_number.checked_sub(1)?;
    record.call_names.get(slot as usize)?.get()
}

fn launched_kernels(record: &Record) -> Vec<KernelLaunches> {
    let mut kernels = Vec::new();
    for entry in &record.kernels {
        let launches = count(&entry.launches);
        if launches > 0
            && let Some(name) = entry.name.get()
        {
            kernels.push(KernelLaunches { name, launches });
        }
    }
    kernels.sort_by_key(|kernel| (Reverse(kernel.launches), kernel.name.clone()));
    kernels
}

fn first_error(record: &Record) -> Option<FailedCall> {
    Some(FailedCall {
        call: call_name(record, record.first_error_call.load(Relaxed))?,
        error: cl_error::name(record.first_error_code.load(Relaxed)),
    })
}

fn last_kernel(record: &Record) -> Option<String> {
    let index = record.last_kernel.load(Relaxed).checked_sub(1)?;
    record.kernels.get(index as usize)?.name.get()
}
