//! Writes what an application does into the shared record.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed},
};

use crate::record::{MAX_KERNELS, Record};

/// Shows a call as being in progress until this is dropped. A crash or a hang leaves it showing.
pub struct CallGuard(Option<&'static AtomicU32>);

impl CallGuard {
    pub fn enter(record: &'static Record, slot: usize) -> Self {
        static THREAD_COUNT: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static THREAD_NUMBER: usize = THREAD_COUNT.fetch_add(1, Relaxed));

        // Each thread starts its search at another place, and so nearly always finds that free.
        let places = &record.calls_in_progress;
        let start = THREAD_NUMBER.with(|number| *number);
        let free_place = (start..start + places.len())
            .map(|index| &places[index % places.len()].0)
            .find(|place| {
                place
                    .compare_exchange(0, call_number(slot), Relaxed, Relaxed)
                    .is_ok()
            });
        Self(free_place)
    }
}

impl Drop for CallGuard {
    fn drop(&mut self) {
        if let Some(place) = self.0 {
            place.store(0, Relaxed);
        }
    }
}

fn call_number(slot: usize) -> u32 {
    slot as u32 + 1
}

pub fn note_error(record: &Record, slot: usize, status: i32) {
    let first_call = &record.first_error_call;
    if first_call
        .compare_exchange(0, call_number(slot), Relaxed, Relaxed)
        .is_ok()
    {
        record.first_error_code.store(status, Relaxed);
    }
    let launches = record.launches.load(Relaxed);
    record.launches_at_last_error.store(launches, Relaxed);
}

pub fn note_failed_build(record: &Record, read_log: impl FnOnce() -> Vec<u8>) {
    let earlier_failures = record.failed_builds.fetch_add(1, Relaxed);
    if earlier_failures == 0 {
        record.first_failed_build_log.set(&read_log());
    }
}

/// Notes that the kernel at this place of the record is about to be enqueued.
///
/// Some drivers compile a kernel at that moment, so the name has to be there before the call.
pub fn note_next_kernel(record: &Record, index: Option<usize>) {
    let last_kernel = index.map_or(0, |index| index as u32 + 1);
    record.last_kernel.store(last_kernel, Relaxed);
}

pub fn note_launch(record: &Record, kernel_index: Option<usize>) {
    record.launches.fetch_add(1, Relaxed);
    if let Some(index) = kernel_index {
        record.kernels[index].launches.fetch_add(1, Relaxed);
    }
}

/// The kernels are a hash table without locks, since a process may die at any moment.
pub fn find_or_add_kernel(record: &Record, name: &[u8]) -> Option<usize> {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    let hash = hasher.finish().max(1);

    let start = hash as usize % MAX_KERNELS;
    for index in (start..MAX_KERNELS).chain(0..start) {
        let entry = &record.kernels[index];
        if entry.name_hash.load(Relaxed) == hash {
            return Some(index);
        }
        match entry.name_hash.compare_exchange(0, hash, Relaxed, Relaxed) {
            Ok(_) => {
                entry.name.set(name);
                return Some(index);
            }
            Err(other_hash) if other_hash == hash => return Some(index),
            Err(_) => {}
        }
    }
    None
}
