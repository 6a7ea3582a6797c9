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
        let (missing, flags) = if results.tested_devices.is_empty() {
            ("device and driver", "--platform-name, --device-name")
        } else {
            ("driver", "--platform-name")
        };
        bail!(
            "the file does not name its {missing}. Give `clinfo`'s output with --clinfo, \
             or {flags} and --driver-version"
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
            .map(|device| match &device.platform_name {
                Some(platform_name) => format!("{} ({platform_name})", device.device_name),
                None => device.device_name.clone(),
            })
            .join(", ");
        bail!(
            "the tests ran on several devices, whose outcomes are merged: {names}. \
             Run one device at a time"
        );
    }
    Ok(())
}

/// Picks the tested device among those that `clinfo` lists. Without a list, the stack has only
/// what the results name.
fn stack_from_clinfo(results: &ToolResults, overrides: &ImportOverrides) -> Result<Stack> {
    let clinfo_output = overrides.clinfo.as_deref().or(results.clinfo.as_deref());
    let mut candidates = clinfo::parse_stacks(clinfo_output.unwrap_or_default());
    if candidates.is_empty() {
        return match &overrides.clinfo {
            Some(output) if clinfo::is_short_list(output) => bail!(clinfo::SHORT_LIST_PROBLEM),
            Some(_) => bail!("the file of --clinfo lists no device"),
            None => Ok(stack_from_results(results)),
        };
    }
    let all_devices = candidates.iter().map(describe_device).join(", ");

    if let Some(search) = &overrides.device {
        let search = search.to_lowercase();
        candidates.retain(|stack| describe_device(stack).to_lowercase().contains(&search));
    } else if let Some(tested) = results.tested_devices.first()
        // A tool that names no platform has not recorded this `clinfo`, which may be another machine's.
        && (candidates.len() > 1 || tested.platform_name.is_none())
    {
        candidates.retain(|stack| is_tested_device(stack, tested));
        if candidates.is_empty() {
            bail!(
                "the tests ran on {}, which clinfo does not list. If it is one of these, pick it \
                 with --device: {all_devices}",
                tested.device_name
            );
        }
    }

    // Two cards of one model give the same stack, so the user need not choose between them.
    match candidates.into_iter().dedup().exactly_one() {
        Ok(stack) => Ok(stack),
        Err(_) => bail!("pick one of clinfo's devices with --device: {all_devices}"),
    }
}

fn stack_from_results(results: &ToolResults) -> Stack {
    let mut stack = results.stack.clone().unwrap_or_default();
    if let Some(tested) = results.tested_devices.first() {
        stack.device_name = tested.device_name.clone();
    }
    stack
}

fn is_tested_device(stack: &Stack, tested: &TestedDevice) -> bool {
    let mut platform_names = tested.platform_name.iter();
    let words = stack.device_name.split_whitespace();
    words.eq(tested.device_name.split_whitespace())
        && platform_names.all(|name| *name == stack.platform_name)
}

fn describe_device(stack: &Stack) -> String {
    format!(
        "{} ({} {})",
        stack.device_name, stack.platform_name, stack.driver_version
    )
}
