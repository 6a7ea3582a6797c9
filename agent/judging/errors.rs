//! Whose fault an OpenCL error is that the case did not expect.

use opencl_sys::{
    CL_INVALID_BUILD_OPTIONS, CL_INVALID_COMPILER_OPTIONS, CL_INVALID_IMAGE_SIZE,
    CL_INVALID_KERNEL_ARGS, CL_INVALID_LINKER_OPTIONS, CL_INVALID_WORK_GROUP_SIZE,
    CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES,
};

use super::Attempted;
use crate::{
    agent::protocol::stop::{CallError, PassEnd, Task},
    model::{
        Outcome, Phase, Plan, Status,
        plan::{Step, options},
    },
    opencl_c::kernels,
    text::pattern,
};

pub fn verdict(error: &CallError, end: &PassEnd, attempt: &Attempted) -> Outcome {
    let plan = attempt.plan;
    let is_the_machines = !error.reached_the_driver()
        || end.phase == Phase::Setup
        || error.code == CL_OUT_OF_HOST_MEMORY;
    let (status, message) = if let Some(doubt) = doubt(error, end, attempt) {
        (Status::Blocked, format!("{error}: {doubt}"))
    } else if is_the_machines {
        (Status::Blocked, error.to_string())
    } else if let Some(refusal) = plan.refusal.as_ref().filter(|refusal| !refusal.optional) {
        (
            Status::Fail,
            format!("expected {}, but {error}", refusal.describe()),
        )
    } else {
        (Status::Fail, error.to_string())
    };
    Outcome {
        error: Some(error.name()),
        ..Outcome::new(status, end.phase, message)
    }
}

/// The reason to think that the case or the machine has caused the error.
fn doubt(error: &CallError, end: &PassEnd, attempt: &Attempted) -> Option<String> {
    let plan = attempt.plan;
    match (&error.task, error.code) {
        (Task::SetArgument { kernel, index }, _) => {
            Some(format!("argument {index} does not fit `{kernel}`"))
        }
        (Task::CreateKernel { kernel }, _) if !kernels::surely_defined(&plan.build, kernel) => {
            Some(format!("the source may have no kernel `{kernel}`"))
        }
        // A driver may put an allocation off until any later call that needs the memory.
        (_, CL_MEM_OBJECT_ALLOCATION_FAILURE) | (Task::CreateMemory, CL_OUT_OF_RESOURCES) => {
            Some("other programs may hold the device's memory".into())
        }
        (Task::CreateMemory, CL_INVALID_IMAGE_SIZE) => Some("the image may be too large".into()),
        (Task::Enqueue { .. }, CL_INVALID_KERNEL_ARGS) => {
            Some("the case's arguments may not fit the kernel".into())
        }
        (
            Task::Enqueue {
                step,
                required_group,
            },
            CL_INVALID_WORK_GROUP_SIZE,
        ) => wrong_group(plan, *step, *required_group).map(String::from),
        _ if matches!(end.phase, Phase::Build | Phase::Link | Phase::Reload) => {
            let option = refused_vendor_option(error, end, attempt)?;
            Some(format!("OpenCL does not define the option `{option}`"))
        }
        _ => None,
    }
}

fn wrong_group(plan: &Plan, step: usize, required: Option<[usize; 3]>) -> Option<&'static str> {
    let Step::Launch(launch) = plan.steps.get(step)? else {
        return None;
    };
    let given = launch.local.as_ref().map(|local| {
        let size = |axis: usize| local.get(axis).copied().unwrap_or(1);
        [size(0), size(1), size(2)]
    });
    if launch.has_uneven_groups() {
        Some("`local` does not divide `global`")
    } else if required.is_some() && required != given {
        Some("`local` is not the kernel's reqd_work_group_size")
    } else {
        None
    }
}

/// Some drivers have no error code for a bad option: Clang's log names it, and Mesa's does not.
fn refused_vendor_option<'a>(
    error: &CallError,
    end: &'a PassEnd,
    attempt: &'a Attempted,
) -> Option<&'a str> {
    let log = attempt.heard.log.as_deref().unwrap_or_default();
    let given = if end.phase == Phase::Link {
        &attempt.plan.build.link_options
    } else {
        &end.options
    };
    let undefined = options::split(given).filter(|option| options::definition(option).is_none());
    let undefined = Vec::from_iter(undefined);

    let refuses = pattern!("(?i)unknown|invalid|unrecogni|unsupported|understand");
    let is_named = |option: &str| {
        log.lines()
            .any(|it| it.contains(option) && refuses.is_match(it))
    };
    if let Some(named) = undefined.iter().find(|option| is_named(option)) {
        return Some(named);
    }
    let is_about_options = log.contains("create Clang invocation")
        || matches!(
            error.code,
            CL_INVALID_BUILD_OPTIONS | CL_INVALID_COMPILER_OPTIONS | CL_INVALID_LINKER_OPTIONS
        );
    if is_about_options {
        undefined.first().copied()
    } else {
        None
    }
}
