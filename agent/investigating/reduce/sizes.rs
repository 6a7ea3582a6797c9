//! Plans with fewer work-items, smaller buffers and plainer data.

use std::iter;

use super::change::Changes;
use crate::model::{
    Plan,
    plan::{Data, Launch, Memory, Step, Values},
};

/// Tries one work-group first, and then fewer groups and smaller ones.
pub fn add_smaller_ranges<'a>(changes: &mut Changes<'a>) {
    let plan = changes.plan;
    for (index, step) in plan.steps.iter().enumerate() {
        let Step::Launch(launch) = step else {
            continue;
        };
        for range in smaller_ranges(launch) {
            changes.add((range.global.clone(), range.local.clone()), move |plan| {
                if let Step::Launch(launch) = &mut plan.steps[index] {
                    launch.global.clone_from(&range.global);
                    launch.local.clone_from(&range.local);
                }
            });
        }
    }
}

#[derive(Clone)]
struct LaunchRange {
    global: Vec<usize>,
    local: Option<Vec<usize>>,
}

/// No range gains or loses its local size, since the kernel may depend on that.
fn smaller_ranges(launch: &Launch) -> Vec<LaunchRange> {
    let whole = LaunchRange {
        global: launch.global.clone(),
        local: launch.local.clone(),
    };
    let group = launch.local.clone().unwrap_or(vec![1; launch.global.len()]);
    let mut ranges = vec![LaunchRange {
        global: group.clone(),
        ..whole.clone()
    }];

    for (dimension, (&global, &local)) in iter::zip(&launch.global, &group).enumerate().rev() {
        let group_count = global.div_ceil(local.max(1));
        for fewer in smaller_counts(group_count) {
            let mut range = whole.clone();
            range.global[dimension] = fewer * local;
            ranges.push(range);
        }
        for smaller in smaller_counts(local) {
            let mut range = whole.clone();
            range.global[dimension] = group_count * smaller;
            if let Some(local) = &mut range.local {
                local[dimension] = smaller;
            }
            ranges.push(range);
        }
    }
    ranges
}

/// Returns a few numbers below this one, the smallest first.
fn smaller_counts(count: usize) -> Vec<usize> {
    let mut counts = vec![1, count / 64, count / 8, count / 2];
    counts.retain(|smaller| (1..count).contains(smaller));
    counts.dedup();
    counts
}

/// Shortens each buffer, and puts a series in the place of each that is listed or in a file.
pub fn add_simpler_buffers(changes: &mut Changes) {
    let plan = changes.plan;
    for (index, step) in plan.setup.iter().chain(&plan.steps).enumerate() {
        let Step::Create { name, memory } = step else {
            continue;
        };
        if let Memory::Buffer { data, .. } = memory {
            for len in smaller_counts(data.len.next_power_of_two()) {
                changes.add((name, len), move |plan| shorten_buffer(plan, index, len));
            }
        }

        let Some(data) = memory.initial_data() else {
            continue;
        };
        for (rank, values) in plainer_values(data).into_iter().enumerate() {
            changes.add((name, "values", rank), move |plan| {
                if let Some(data) = created_data(plan, index) {
                    data.values = values.clone();
                }
            });
        }
    }
}

fn plainer_values(data: &Data) -> Vec<Values> {
    let zeros = Values::Cycle(Vec::new());
    match &data.values {
        Values::Cycle(cycle) if cycle.is_empty() => Vec::new(),
        Values::Ramp { .. } => vec![zeros],
        Values::Cycle(cycle) if cycle.len() <= 3 => vec![zeros],
        Values::Cycle(_) | Values::Raw(_) => {
            let mut plainer = vec![zeros, Values::Ramp { start: 1, step: 1 }];
            // The neighbours in a long ramp are too alike for a wrong one to show.
            if let [member] = data.layout.members() {
                let numbers = [1, 2, 7].map(|number| member.element().bits_of_integer(number));
                plainer.push(Values::Cycle(numbers.into()));
            }
            plainer
        }
    }
}

/// The index counts the steps of the setup too.
fn created_data(plan: &mut Plan, index: usize) -> Option<&mut Data> {
    match plan.setup.iter_mut().chain(&mut plan.steps).nth(index)? {
        Step::Create {
            memory: Memory::Buffer { data, .. },
            ..
        } => Some(data),
        Step::Create {
            memory: Memory::Image(image),
            ..
        } => Some(&mut image.data),
        _ => None,
    }
}

fn shorten_buffer(plan: &mut Plan, index: usize, len: usize) {
    let mut steps = plan.setup.iter_mut().chain(&mut plan.steps).skip(index);
    let Some(Step::Create {
        name: buffer,
        memory: Memory::Buffer { data, .. },
    }) = steps.next()
    else {
        return;
    };
    truncate(data, len);

    for step in steps {
        match step {
            Step::Create { name, .. } if name == buffer => break,
            Step::Check {
                name,
                offset,
                expected,
                ..
            } if name == buffer => {
                let room = data.size().saturating_sub(*offset);
                let len = room / expected.data.layout.size();
                truncate(&mut expected.data, len.max(1));
            }
            _ => {}
        }
    }
}

fn truncate(data: &mut Data, len: usize) {
    data.len = data.len.min(len);
    let size = data.size();
    match &mut data.values {
        Values::Raw(bytes) => *bytes = bytes[..size].to_vec().into(),
        Values::Cycle(cycle) => cycle.truncate(data.len * data.layout.scalar_count()),
        Values::Ramp { .. } => {}
    }
}
