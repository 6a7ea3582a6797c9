//! Makes a case whose values come from the reference short to write, and fair to other drivers.

use super::{
    differences::GrossDifference,
    oracle::Accepted,
    steps::{creates_an_image, is_check, listed_items},
};
use crate::model::{
    Plan,
    plan::{ExpectedValues, Memory, Step, Tolerance, Values},
};

/// At most this many scalars are compared, and listed in the case file.
const MAX_LISTED: usize = 8;

/// Returns the Plan as it is to be written. It compares only the values around the worst one.
pub fn present(accepted: &Accepted) -> Plan {
    let mut plan = accepted.plan.clone();
    let Some(difference) = accepted.difference else {
        return plan;
    };

    let mut checks_seen = 0;
    plan.steps.retain(|step| {
        checks_seen += usize::from(is_check(step));
        !is_check(step) || checks_seen == difference.check + 1
    });
    let images = plan
        .steps
        .iter()
        .filter(|step| creates_an_image(step))
        .cloned();
    let images = Vec::from_iter(images);
    let is_image = |checked: &str| {
        images
            .iter()
            .any(|step| matches!(step, Step::Create { name, .. } if name == checked))
    };

    for step in plan.setup.iter_mut().chain(&mut plan.steps) {
        match step {
            Step::Check {
                name,
                offset,
                expected,
                ..
            } => {
                allow_rounding(expected, difference);
                // An image is always read whole.
                if !is_image(name) {
                    *offset += narrow(expected, difference.item);
                }
            }
            Step::Create {
                memory: Memory::Buffer { data, .. },
                ..
            } => {
                let is_short = data.len * data.layout.scalar_count() <= MAX_LISTED;
                if is_short && matches!(data.values, Values::Raw(_)) {
                    *data = listed_items(data, 0..data.len);
                }
            }
            _ => {}
        }
    }
    plan
}

/// Keeps a few items, among them this one. Returns how many bytes come before them.
fn narrow(expected: &mut ExpectedValues, item: usize) -> usize {
    let data = &mut expected.data;
    let count = (MAX_LISTED / data.layout.scalar_count()).max(1);
    let start = item - item % count;
    *data = listed_items(data, start..data.len.min(start + count));
    start * data.layout.size()
}

/// The original's tolerance was meant for other values. The new one is a power of ten, and far
/// below what the bad driver is off by.
fn allow_rounding(expected: &mut ExpectedValues, difference: GrossDifference) {
    let members = expected.data.layout.members();
    if members.iter().all(|member| member.element().is_float()) {
        let exponent = difference.distance.log10().floor() - 3.0;
        if let Ok(distance) = format!("1e{exponent}").parse() {
            expected.tolerance = Tolerance::Absolute(distance);
        }
    }
}
