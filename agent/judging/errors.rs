//! Judges an OpenCL error that the case did not expect. The driver fails the case only if neither
//! the case nor the machine can have caused the error.

use itertools::Itertools;
use opencl_sys::{
    CL_INVALID_BUILD_OPTIONS, CL_INVALID_COMPILER_OPTIONS, CL_INVALID_IMAGE_SIZE,
    CL_INVALID_KERNEL_ARGS, CL_INVALID_LINKER_OPTIONS, CL_INVALID_WORK_GROUP_SIZE,
    CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES,
};

use super::facts::AttemptFacts;
use crate::{
    agent::protocol::stop::{CallError, CallPurpose, PlanEnd},
    model::{
        Outcome, Phase, Plan, Status,
        plan::{Step, options},
    },
    opencl_c::kernels,
    text::pattern,
};

pub fn verdict(error: &CallError, end: &PlanEnd, attempt: &AttemptFacts) -> Outcome {
    let outcome = |status, message: String| Outcome {
        error: Some(error.name()),
        ..Outcome::new(status, end.phase, message)
    };

    if let Some(excuse) = excuse_for_driver(error, end, attempt) {
        return outcome(Status::Blocked, format!("{error}: {excuse}"));
    }
    if is_caused_by_machine(error, end.phase) {
        return outcome(Status::Blocked, error.to_string());
    }
    if let Some(expected) = &attempt.plan.expected_error
        && !expected.optional
    {
        let message = format!("expected {}, but {error}", expected.describe());
        return outcome(Status::Fail, message);
    }
    outcome(Status::Fail, error.to_string())
}

fn is_caused_by_machine(error: &CallError, phase: Phase) -> bool {
    !error.reached_the_driver() || phase == Phase::Setup || error.code == CL_OUT_OF_HOST_MEMORY
}

/// Returns a reason to think that the case or the machine caused the error, if there is one.
fn excuse_for_driver(error: &CallError, end: &PlanEnd, attempt: &AttemptFacts) -> Option<String> {
    use CallPurpose::{CreateKernel, CreateMemory, Enqueue, SetArgument};
    let plan = attempt.plan;

    match (&error.purpose, error.code) {
        (SetArgument { kernel, index }, _) => {
            Some(format!("argument {index} does not fit `{kernel}`"))
        }
        (CreateKernel { kernel }, _) if !kernels::is_surely_defined(&plan.build, kernel) => {
            Some(format!("the source may have no kernel `{kernel}`"))
        }
        // A driver may put an allocation off until any later call that needs the memory.
        (_, CL_MEM_OBJECT_ALLOCATION_FAILURE) | (CreateMemory, CL_OUT_OF_RESOURCES) => {
            Some("other programs may hold the device's memory".into())
        }
        (CreateMemory, CL_INVALID_IMAGE_SIZE) => Some("the image may be too large".into()),
        (Enqueue { .. }, CL_INVALID_KERNEL_ARGS) => {
            Some("the case's arguments may not fit the kernel".into())
        }
        (
            Enqueue {
                step_index,
                required_group_size,
            },
            CL_INVALID_WORK_GROUP_SIZE,
        ) => group_size_mistake(plan, *step_index, *required_group_size).map(String::from),
        _ if matches!(end.phase, Phase::Build | Phase::Link | Phase::Reload) => {
            let option = refused_vendor_option(error, end, attempt)?;
            Some(format!("OpenCL does not define the option `{option}`"))
        }
        _ => None,
    }
}

/// Returns what is wrong with the work-group size that the case gives a launch, if anything is.
fn group_size_mistake(
    plan: &Plan,
    step_index: usize,
    required_size: Option<[usize; 3]>,
) -> Option<&'static str> {
    let Step::Launch(launch) = plan.steps.get(step_index)? else {
        return None;
    };
    let given_size = launch.local.as_deref().map(in_three_dimensions);

    if launch.has_uneven_groups() {
        Some("`local` does not divide `global`")
    } else if required_size.is_some() && required_size != given_size {
        Some("`local` is not the kernel's reqd_work_group_size")
    } else {
        None
    }
}

fn in_three_dimensions(sizes: &[usize]) -> [usize; 3] {
    std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1))
}

/// Returns the option that made the build fail, if it is one that OpenCL does not define.
///
/// Some drivers have no error code for a bad option, so the log is read too. Clang's log names the
/// option, and Mesa's does not.
fn refused_vendor_option<'a>(
    error: &CallError,
    end: &'a PlanEnd,
    attempt: &'a AttemptFacts,
) -> Option<&'a str> {
    let log = attempt.transcript.build_log.as_deref().unwrap_or_default();
    let given_options = if end.phase == Phase::Link {
        &attempt.plan.build.link_options
    } else {
        &end.options
    };
    let vendor_options = options::split(given_options)
        .filter(|option| options::definition(option).is_none())
        .collect_vec();

    for option in &vendor_options {
        if log_refuses_option(log, option) {
            return Some(option);
        }
    }
    if is_about_options(error, log) {
        return vendor_options.first().copied();
    }
    None
}

fn log_refuses_option(log: &str, option: &str) -> bool {
    let refusal = pattern!("(?i)unknown|invalid|unrecogni|unsupported|understand");
    log.lines()
        .any(|line| line.contains(option) && refusal.is_match(line))
}

/// Returns whether the driver says that some option is bad, without saying which.
fn is_about_options(error: &CallError, log: &str) -> bool {
    let has_code_for_options = matches!(
        error.code,
        CL_INVALID_BUILD_OPTIONS | CL_INVALID_COMPILER_OPTIONS | CL_INVALID_LINKER_OPTIONS
    );
    has_code_for_options || log.contains("create Clang invocation")
}
