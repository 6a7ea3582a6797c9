//! Works out which stack another tool's tests ran on, from its file and from the user's flags.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::{
    clinfo,
    overrides::ImportOverrides,
    tool_results::{TestedDevice, ToolResults},
};
use crate::model::Stack;

/// Fails unless the results are of one device, whose platform, name and driver are known.
pub fn find_stack(results: &ToolResults, overrides: &ImportOverrides) -> Result<Stack> {
    refuse_several_devices(&results.tested_devices)?;

    let listed = stack_from_clinfo(results, overrides)?;
    let given = &overrides.stack;
    let recorded_os = results.os.clone().unwrap_or_else(|| "unknown".into());
    let stack = Stack {
        platform_name: given_or(&given.platform_name, listed.platform_name),
        platform_version: given_or(&given.platform_version, listed.platform_version),
        device_name: given_or(&given.device_name, listed.device_name),
        device_version: given_or(&given.device_version, listed.device_version),
        driver_version: given_or(&given.driver_version, listed.driver_version),
        os: given_or(&given.os, recorded_os),
        kernel: results.kernel.clone(),
        device_kind: listed.device_kind,
        ..given.clone()
    };

    if stack.platform_name.is_empty()
        || stack.device_name.is_empty()
        || stack.driver_version.is_empty()
    {
        bail!(
            "the file does not name its device and driver. Give `clinfo`'s output with --clinfo, \
             or --platform-name, --device-name and --driver-version"
        );
    }
    Ok(stack)
}

fn given_or(given: &str, fallback: String) -> String {
    if given.is_empty() {
        fallback
    } else {
        given.to_owned()
    }
}

fn refuse_several_devices(devices: &[TestedDevice]) -> Result<()> {
    if devices.len() > 1 {
        let names = devices
            .iter()
            .map(|device| format!("{} ({})", device.device_name, device.platform_name))
            .join(", ");
        bail!(
            "the tests ran on several devices, whose outcomes are merged: {names}. \
             Run one device at a time"
        );
    }
    Ok(())
}

/// Picks the tested device among those that `clinfo` lists. Without a list, the stack is empty.
fn stack_from_clinfo(results: &ToolResults, overrides: &ImportOverrides) -> Result<Stack> {
    let clinfo_output = overrides.clinfo.as_deref().or(results.clinfo.as_deref());
    let mut candidates = clinfo::parse_stacks(clinfo_output.unwrap_or_default());
    if candidates.is_empty() {
        if overrides.clinfo.is_some() {
            bail!("the file of --clinfo lists no device");
        }
        return Ok(Stack::default());
    }
    let all_devices = candidates.iter().map(describe_device).join(", ");

    if let Some(search) = &overrides.device {
        let search = search.to_lowercase();
        candidates.retain(|stack| describe_device(stack).to_lowercase().contains(&search));
    } else if let Some(tested) = results.tested_devices.first()
        && candidates.len() > 1
    {
        candidates.retain(|stack| {
            stack.platform_name == tested.platform_name && stack.device_name == tested.device_name
        });
    }

    // Two cards of one model give the same stack, so the user need not choose between them.
    match candidates.into_iter().dedup().exactly_one() {
        Ok(stack) => Ok(stack),
        Err(_) => bail!("pick one of clinfo's devices with --device: {all_devices}"),
    }
}

fn describe_device(stack: &Stack) -> String {
    format!(
        "{} ({} {})",
        stack.device_name, stack.platform_name, stack.driver_version
    )
}
