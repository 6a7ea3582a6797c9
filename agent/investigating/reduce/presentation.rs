//! Makes a case whose values come from the reference short to write, and fair to other drivers.

use super::{
    differences::GrossDifference,
    oracle::{Accepted, Evidence},
    steps::{creates_an_image, is_check, listed_items},
};
use crate::model::{
    Plan,
    plan::{ExpectedValues, Memory, Step, Tolerance, Values},
};

/// At most this many scalars are compared, and listed in the case file.
const MAX_LISTED: usize = 8;

/// Returns the Plan as it is to be written.
pub fn present(accepted: &Accepted) -> Plan {
    let mut plan = accepted.plan.clone();
    match accepted.evidence {
        Evidence::SameFailure => return plan,
        Evidence::Difference(difference) => compare_only_around(&mut plan, difference),
        // Where it does not crash, any of its values may be wrong.
        Evidence::StrayAccess => {
            for step in &mut plan.steps {
                if let Step::Check { expected, .. } = step {
                    let usual_size = expected.data.median_float_size(&expected.data.to_bytes());
                    allow_rounding(expected, usual_size);
                }
            }
        }
    }
    list_short_buffers(&mut plan);
    plan
}

fn compare_only_around(plan: &mut Plan, difference: GrossDifference) {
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

    for step in &mut plan.steps {
        if let Step::Check {
            name,
            offset,
            expected,
            ..
        } = step
        {
            allow_rounding(expected, difference.distance);
            // An image is always read whole.
            if !is_image(name) {
                *offset += narrow(expected, difference.item);
            }
        }
    }
}

fn list_short_buffers(plan: &mut Plan) {
    for step in plan.setup.iter_mut().chain(&mut plan.steps) {
        if let Step::Create {
            memory: Memory::Buffer { data, .. },
            ..
        } = step
            && matches!(data.values, Values::Raw(_))
            && data.len * data.layout.scalar_count() <= MAX_LISTED
        {
            *data = listed_items(data, 0..data.len);
        }
    }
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
/// below this distance.
fn allow_rounding(expected: &mut ExpectedValues, gross_distance: f64) {
    let members = expected.data.layout.members();
    if members.iter().all(|member| member.element().is_float()) {
        let exponent = gross_distance.log10().floor() - 3.0;
        if let Ok(distance) = format!("1e{exponent}").parse() {
            expected.tolerance = Tolerance::Absolute(distance);
        }
    }
}
