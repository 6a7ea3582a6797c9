//! Finds launches whose range of work-items no driver takes.

use super::violation::Violation;
use crate::model::{
    Phase, Plan,
    plan::{ClVersion, Launch},
};

const RANGE_ERRORS: &[&str] = &[
    "CL_INVALID_WORK_GROUP_SIZE",
    "CL_INVALID_WORK_ITEM_SIZE",
    "CL_INVALID_GLOBAL_WORK_SIZE",
];

/// From this version of OpenCL on, a global size may be 0.
const EMPTY_RANGES_SINCE: ClVersion = ClVersion(2, 1);
/// From this version of OpenCL C on, the last work-group may be smaller than the others.
const UNEVEN_GROUPS_SINCE: ClVersion = ClVersion(2, 0);

/// The key of a `[[launch]]` that holds a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeKey {
    Global,
    Local,
}

pub struct RangeError {
    pub key: RangeKey,
    pub message: &'static str,
}

/// Returns what is wrong with the sizes of a launch, for the versions that the Plan asks for.
pub fn range_error(launch: &Launch, plan: &Plan) -> Option<RangeError> {
    let may_be_empty = plan.requires.opencl >= Some(EMPTY_RANGES_SINCE);
    if launch.global.contains(&0) && !may_be_empty {
        return Some(RangeError {
            key: RangeKey::Global,
            message: "a global size of 0 needs `requires.opencl = \"2.1\"`",
        });
    }
    if launch.local.iter().flatten().any(|size| *size == 0) {
        return Some(RangeError {
            key: RangeKey::Local,
            message: "a local size cannot be 0",
        });
    }
    if launch.has_uneven_groups() && !language_allows_uneven_groups(plan) {
        return Some(RangeError {
            key: RangeKey::Local,
            message: "`local` must divide `global`, unless `-cl-std` asks for OpenCL C 2.0 or later",
        });
    }
    None
}

fn language_allows_uneven_groups(plan: &Plan) -> bool {
    let newest_in_range = plan.build.standard.map(|range| range.max);
    plan.build.options_of_each_pass().iter().all(|options| {
        let language = ClVersion::from_build_options(options).or(newest_in_range);
        language >= Some(UNEVEN_GROUPS_SINCE)
    })
}

pub fn violations(plan: &Plan) -> Vec<Violation> {
    let promises_even_groups = plan
        .build
        .options_of_each_pass()
        .iter()
        .any(|options| options.contains("-cl-uniform-work-group-size"));

    let mut violations = Vec::new();
    for launch in plan.launches() {
        let message = if let Some(error) = range_error(launch, plan) {
            error.message
        } else if promises_even_groups && launch.has_uneven_groups() {
            "`local` must divide `global` under `-cl-uniform-work-group-size`"
        } else {
            continue;
        };
        violations.push(Violation {
            message: format!("in the launch of `{}`, {message}", launch.kernel),
            errors: RANGE_ERRORS,
            phase: Phase::Launch,
        });
    }
    violations
}
