//! Reads what the application's processes have counted during a capture.

use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::omission::{FURTHER_REASONS, Omission, Subject};
use crate::{
    agent::interposer::shared::tally::{NO_STATUS_YET, Tally},
    model::cl_error,
};

const LAST_CALL_COUNT: usize = 20;

pub fn omitted_launches(tally: &Tally) -> Vec<Omission> {
    let mut omissions = Vec::new();
    for entry in &tally.omissions {
        if let Some(reason) = entry.reason.get() {
            omissions.push(Omission {
                subject: Subject::Launch(entry.kernel.get()),
                reason,
                count: entry.counter.count.load(Relaxed) as usize,
            });
        }
    }
    omissions.sort_by_key(|omission| (omission.subject.clone(), omission.reason.clone()));

    if let count @ 1.. = tally.further_omissions.load(Relaxed) as usize {
        omissions.push(Omission {
            subject: Subject::Launch(None),
            reason: FURTHER_REASONS.to_owned(),
            count,
        });
    }
    omissions
}

/// Returns the number of a launch that was not picked, and never ended.
pub fn unfinished_launch(tally: &Tally) -> Option<u64> {
    let places = tally.unpicked_in_progress.iter();
    let numbers = places.map(|place| place.load(Relaxed));
    numbers.filter(|&number| number != 0).min()
}

/// Returns the last calls, oldest first. Equal calls in a row count as one.
pub fn last_calls(tally: &Tally) -> Vec<String> {
    let next_place = tally.call_count.load(Relaxed) as usize % tally.calls.len();
    let (newer, older) = tally.calls.split_at(next_place);
    let calls = older.iter().chain(newer).filter_map(|call| {
        let name = call.name.get()?;
        Some(match call.status.load(Relaxed) {
            0 => name,
            NO_STATUS_YET => format!("{name} did not return"),
            error => format!("{name} gave {}", cl_error::name(error)),
        })
    });
    calls
        .dedup_with_count()
        .map(|(count, call)| match count {
            1 => call,
            _ => format!("{call} ({count} times)"),
        })
        .tail(LAST_CALL_COUNT)
        .collect()
}
