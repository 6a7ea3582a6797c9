//! Counts in the shared tally. It has no locks, since a process may die at any moment.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use crate::shared::tally::{CallEntry, Counter, NO_STATUS_YET, Tally};

/// The hash is the same in every process, and never zero.
pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish().max(1)
}

/// Finds the entry with this hash, or takes a free one for it.
fn find_or_add<T>(table: &[T], counter_of: fn(&T) -> &Counter, hash: u64) -> Option<&T> {
    let (before, after) = table.split_at(hash as usize % table.len());
    after.iter().chain(before).find(|entry| {
        let place = &counter_of(entry).hash;
        match place.compare_exchange(0, hash, Relaxed, Relaxed) {
            Ok(_) => true,
            Err(other_hash) => other_hash == hash,
        }
    })
}

/// Returns `None` if there is no room for another counter.
pub fn counter(tally: &Tally, key: impl Hash) -> Option<&AtomicU64> {
    let counter = find_or_add(&tally.counters, |counter| counter, hash_of(key))?;
    Some(&counter.count)
}

pub fn note_omission(tally: &Tally, kernel: &str, reason: &str) {
    let hash = hash_of((kernel, reason));
    let Some(entry) = find_or_add(&tally.omissions, |entry| &entry.counter, hash) else {
        tally.further_omissions.fetch_add(1, Relaxed);
        return;
    };
    if entry.counter.count.fetch_add(1, Relaxed) == 0 {
        entry.kernel.set(kernel.as_bytes());
        entry.reason.set(reason.as_bytes());
    }
}

/// Adds a call to the ring of the last ones, unless it is a query.
pub fn note_call<'a>(tally: &'a Tally, name: &str) -> Option<&'a CallEntry> {
    let is_noise = |start: &&str| name.starts_with(start);
    if ["clGet", "clRetain", "clRelease"].iter().any(is_noise) {
        return None;
    }
    let number = tally.call_count.fetch_add(1, Relaxed) as usize;
    let entry = &tally.calls[number % tally.calls.len()];
    entry.name.set(name.as_bytes());
    entry.status.store(NO_STATUS_YET, Relaxed);
    Some(entry)
}

pub fn note_status(entry: Option<&CallEntry>, status: i32) {
    if let Some(entry) = entry {
        entry.status.store(status, Relaxed);
    }
}

/// Shows a launch as running until this is dropped. A crash or a hang leaves it showing.
pub struct UnpickedLaunch(Option<&'static AtomicU64>);

impl UnpickedLaunch {
    pub fn enter(tally: &'static Tally, number: u64) -> Self {
        let mut places = tally.unpicked_in_progress.iter();
        Self(places.find(|place| place.compare_exchange(0, number, Relaxed, Relaxed).is_ok()))
    }
}

impl Drop for UnpickedLaunch {
    fn drop(&mut self) {
        if let Some(place) = self.0 {
            place.store(0, Relaxed);
        }
    }
}
