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
    model::{Outcome, Plan, plan::ClVersion},
};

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
    Ok(plan)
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
