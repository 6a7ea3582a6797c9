//! Decides which launches are captured.

use std::sync::atomic::Ordering::Relaxed;

use super::counting::{counter, hash_of};
use crate::shared::{
    messages::{Argument, LaunchCall, Picking},
    tally::{MAX_LAUNCHES, Tally},
};

/// This many of each kernel's first launches are picked, and then its 10th, its 100th and so on.
const FIRST_LAUNCHES: u64 = 3;
/// So is its first launch with each of this many shapes.
const SHAPES: u64 = 4;
/// So is its first launch with each of this many sets of values.
const VALUE_SETS: u64 = 3;

pub enum Choice {
    Picked,
    NotPicked,
    OverLimit,
}

/// Says whether the user's selection lets the launch be picked.
pub fn is_selected(picking: &Picking, kernel: &str, number: u64) -> bool {
    let has_kernel =
        picking.kernels.is_empty() || picking.kernels.iter().any(|name| name == kernel);
    let mut ranges = picking.launches.iter();
    let has_number = picking.launches.is_empty()
        || ranges.any(|range| (range.first..=range.last).contains(&number));
    has_kernel && has_number
}

/// Chooses among the launches that are selected.
pub fn choose(tally: &Tally, picking: &Picking, launch: &LaunchCall) -> Choice {
    if !picking.launches.is_empty() {
        return take_place(tally);
    }

    let kernel = hash_of((launch.build, &launch.kernel));
    let Some(launches_of_kernel) = counter(tally, kernel) else {
        return Choice::OverLimit;
    };
    let ordinal = launches_of_kernel.fetch_add(1, Relaxed) + 1;
    if ordinal > 1 && tally.picked_launches.load(Relaxed) >= MAX_LAUNCHES / 2 {
        // The other half is kept for kernels that have no case yet.
        return Choice::NotPicked;
    }

    let has_new_shape = is_new(tally, hash_of((kernel, "shapes")), shape(launch), SHAPES);
    let values = hash_of(&launch.arguments);
    let has_new_values = is_new(tally, hash_of((kernel, "values")), values, VALUE_SETS);
    let is_power_of_ten = 10_u64.pow(ordinal.ilog10()) == ordinal;
    if has_new_shape || has_new_values || ordinal <= FIRST_LAUNCHES || is_power_of_ten {
        take_place(tally)
    } else {
        Choice::NotPicked
    }
}

/// A launch that the driver refuses is worth a case, once for each kernel and error.
pub fn picks_refusal(tally: &Tally, launch: &LaunchCall, status: i32) -> bool {
    let refusals = counter(tally, (launch.build, &launch.kernel, status));
    let is_first = refusals.is_some_and(|count| count.fetch_add(1, Relaxed) == 0);
    is_first && matches!(take_place(tally), Choice::Picked)
}

fn take_place(tally: &Tally) -> Choice {
    if tally.picked_launches.fetch_add(1, Relaxed) < MAX_LAUNCHES {
        Choice::Picked
    } else {
        Choice::OverLimit
    }
}

/// Says whether a member is new to a set that is not full yet, and adds it if so.
fn is_new(tally: &Tally, set: u64, member: u64, capacity: u64) -> bool {
    let Some(size) = counter(tally, set) else {
        return false;
    };
    if size.load(Relaxed) >= capacity {
        return false;
    }
    let is_new = counter(tally, (set, member)).is_some_and(|uses| uses.fetch_add(1, Relaxed) == 0);
    if is_new {
        size.fetch_add(1, Relaxed);
    }
    is_new
}

/// A launch's shape is its range and the sizes of its memory.
fn shape(launch: &LaunchCall) -> u64 {
    let memory = launch.memory.iter();
    let memory: Vec<_> = memory.map(|object| (object.size, &object.image)).collect();
    let is_no_value = |argument: &&Argument| !matches!(argument, Argument::Value(_));
    let arguments: Vec<_> = launch.arguments.iter().filter(is_no_value).collect();
    hash_of((&launch.global, &launch.local, memory, arguments))
}
