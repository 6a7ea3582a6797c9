//! Finds the devices of a diagnosis, and gives each its role.

use std::path::PathBuf;

use anyhow::Result;

use crate::{
    agent::{diagnosing::DeviceRoles, drivers::Device, investigating::oclgrind},
    cli::agent::driver_flags::DriverFlags,
};

pub fn find(flags: &DriverFlags, reference_icds: &[PathBuf]) -> Result<(Vec<Device>, DeviceRoles)> {
    let mut devices = flags.devices()?;
    // People who have a GPU mean that.
    devices.sort_by_key(|device| (device.is_oclgrind(), !device.is_gpu()));
    let candidates = Vec::from_iter(0..devices.len());

    let mut references = Vec::new();
    for reference in find_references(flags, reference_icds, &devices)? {
        references.push(index_of_added(&mut devices, reference));
    }
    let oclgrind = match devices.iter().position(Device::is_oclgrind) {
        Some(index) => Some(index),
        None => oclgrind::find_device()?.map(|mut device| {
            device.stack.env.extend(flags.variables());
            index_of_added(&mut devices, device)
        }),
    };

    let roles = DeviceRoles {
        candidates,
        references,
        oclgrind,
    };
    Ok((devices, roles))
}

/// A launch runs on a reference before it is known to be valid, so no GPU is chosen unasked.
fn find_references(
    flags: &DriverFlags,
    icds: &[PathBuf],
    candidates: &[Device],
) -> Result<Vec<Device>> {
    if !icds.is_empty() {
        let first_device =
            |icd: &PathBuf| Ok(flags.for_other_icds(vec![icd.clone()]).devices()?.remove(0));
        return icds.iter().map(first_device).collect();
    }

    let mut references = candidates.to_vec();
    references.extend(flags.for_other_icds(Vec::new()).discover()?.devices);
    references.retain(|device| !device.is_gpu());
    // Another version of the same driver builds the same kernels, and shows a regression.
    references.sort_by_key(|device| device.family() != candidates[0].family());
    Ok(references)
}

/// A driver that is named twice, or under two names, is not its own witness.
fn index_of_added(devices: &mut Vec<Device>, device: Device) -> usize {
    let is_same = |known: &Device| known.to_string() == device.to_string();
    devices.iter().position(is_same).unwrap_or_else(|| {
        devices.push(device);
        devices.len() - 1
    })
}
