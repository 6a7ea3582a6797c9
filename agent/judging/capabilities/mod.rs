//! Decides whether a device has what a Plan needs, so that a case is skipped and not failed where
//! it does not.
//!
//! [`adapt_to_device`] looks before the case runs, at what the case states and what it plainly uses. Some needs
//! show only in the way a case fails, and [`explain_failure`] looks for those afterwards.

mod failed_builds;
mod floats;
mod language_features;
mod requirements;
mod sizes;
mod support;
#[cfg(test)]
pub mod tests;
mod types;

use support::{DeviceSupport, SkipReason};

use crate::{
    agent::drivers::Device,
    model::{Outcome, Plan, limits, plan::ClVersion},
};

/// A device that is slow, but does not hang, takes and gives this many bytes in a second.
const SLOW_BYTES_PER_SECOND: f64 = 32.0 * 1024.0 * 1024.0;

/// Returns the Plan as this device is to run it, or the reason to skip the case.
pub fn adapt_to_device(plan: &Plan, device: &Device) -> Result<Plan, SkipReason> {
    let support = DeviceSupport::of(device);
    let mut plan = plan.clone();
    choose_language_version(&mut plan, &support)?;
    requirements::check(&plan, &support)?;

    // A case that demands an error may be testing the very thing that the device lacks. The types
    // of a C program are the host's.
    if !plan.requires_error() && plan.application.is_none() {
        types::check(&plan, &support)?;
        floats::check(&plan, &support)?;
        sizes::check(&plan, &support)?;
    }
    allow_time_for_large_data(&mut plan);
    Ok(plan)
}

/// Filling gigabytes can alone take as long as the default timeout, and must not count as a hang.
fn allow_time_for_large_data(plan: &mut Plan) {
    let data_seconds = (plan.large_data_moved() / SLOW_BYTES_PER_SECOND).ceil();
    if plan.timeout.is_none() && data_seconds > 0.0 {
        let seconds = Plan::DEFAULT_TIMEOUT_SECONDS + data_seconds;
        plan.timeout = Some(seconds.min(limits::TIMEOUT_SECONDS));
    }
}

/// Returns the reason to skip a case that has failed, if a missing capability explains the failure.
pub fn explain_failure(failure: &Outcome, plan: &Plan, device: &Device) -> Option<SkipReason> {
    let support = DeviceSupport::of(device);
    failed_builds::check_failure(failure, plan, &support)
        .and_then(|()| floats::check_failure(failure, plan, &support))
        .and_then(|()| sizes::check_failure(failure, plan, &support))
        .err()
}

/// Replaces the range of OpenCL C versions that a Plan accepts with a `-cl-std` for this device.
fn choose_language_version(plan: &mut Plan, support: &DeviceSupport) -> Result<(), SkipReason> {
    let Some(range) = plan.build.standard.take() else {
        return Ok(());
    };
    let Some(version) = range.choose(support.opencl_version, support.language_version) else {
        return Err(format!("needs OpenCL C {}", range.min));
    };

    let has_own_option = plan.build.options.contains("-cl-std");
    if version > ClVersion(1, 0) && !has_own_option {
        plan.build.add_options(&format!("-cl-std=CL{version}"));
    }
    Ok(())
}
