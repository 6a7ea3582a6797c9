//! Ranges of work-items that no driver takes.

use super::Violation;
use crate::model::{
    Phase, Plan,
    plan::{ClVersion, Launch},
};

/// The key of a launch that a mistake is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeKey {
    Global,
    Local,
}

pub struct WrongRange {
    pub key: RangeKey,
    pub message: &'static str,
}

pub fn wrong_range(launch: &Launch, plan: &Plan) -> Option<WrongRange> {
    let may_be_empty = plan.requires.opencl >= Some(ClVersion(2, 1));
    let (key, message) = if launch.global.contains(&0) && !may_be_empty {
        (
            RangeKey::Global,
            "a global size of 0 needs `requires.opencl = \"2.1\"`",
        )
    } else if launch.local.iter().flatten().any(|size| *size == 0) {
        (RangeKey::Local, "a local size cannot be 0")
    } else if launch.has_uneven_groups() && !may_have_uneven_groups(plan) {
        let message =
            "`local` must divide `global`, unless `-cl-std` asks for OpenCL C 2.0 or later";
        (RangeKey::Local, message)
    } else {
        return None;
    };
    Some(WrongRange { key, message })
}

fn may_have_uneven_groups(plan: &Plan) -> bool {
    let newest_chosen = plan.build.standard.map(|range| range.max);
    let language = |options: &str| ClVersion::requested(options).or(newest_chosen);
    plan.build
        .passes()
        .iter()
        .all(|options| language(options) >= Some(ClVersion(2, 0)))
}

pub(super) fn violations(plan: &Plan) -> Vec<Violation> {
    let passes = plan.build.passes();
    let promises_even_groups = passes
        .iter()
        .any(|it| it.contains("-cl-uniform-work-group-size"));
    let violation = |launch: &Launch| {
        let message = match wrong_range(launch, plan) {
            Some(wrong) => wrong.message,
            None if promises_even_groups && launch.has_uneven_groups() => {
                "`local` must divide `global` under `-cl-uniform-work-group-size`"
            }
            None => return None,
        };
        Some(Violation {
            message: format!("in the launch of `{}`, {message}", launch.kernel),
            errors: &[
                "CL_INVALID_WORK_GROUP_SIZE",
                "CL_INVALID_WORK_ITEM_SIZE",
                "CL_INVALID_GLOBAL_WORK_SIZE",
            ],
            phase: Phase::Launch,
        })
    };
    plan.launches().filter_map(violation).collect()
}
