//! Finds the devices of a diagnosis, and gives each its role.

use anyhow::Result;

use crate::{
    agent::{
        diagnosing::DeviceRoles,
        drivers::{
            Device, installed,
            release::{InstallableFamily, Release},
        },
        investigating::oclgrind,
    },
    analysis::vendors,
    cli::agent::driver_flags::{DriverChoice, DriverFlags},
};

pub fn find(
    flags: &DriverFlags,
    named_references: Vec<DriverChoice>,
) -> Result<(Vec<Device>, DeviceRoles)> {
    let mut devices = flags.devices()?;
    // People who have a GPU mean that.
    devices.sort_by_key(|device| (device.is_oclgrind(), !device.is_gpu()));
    let candidates = Vec::from_iter(0..devices.len());

    let mut references = Vec::new();
    for reference in find_references(flags, named_references, &devices)? {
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
    named: Vec<DriverChoice>,
    candidates: &[Device],
) -> Result<Vec<Device>> {
    let flags = flags.only_variables();
    if !named.is_empty() {
        let first_device = |choice| Ok(flags.for_driver(choice).devices()?.remove(0));
        return named.into_iter().map(first_device).collect();
    }

    let mut references = candidates.to_vec();
    for release in installed_references(&candidates[0]) {
        let choice = DriverChoice::Release((&release).into());
        references.extend(flags.for_driver(choice).discover()?.devices);
    }
    references.extend(flags.discover()?.devices);
    references.retain(|device| !device.is_gpu());
    // Another version of the same driver builds the same kernels, and shows a regression.
    references.sort_by_key(|device| device.family() != candidates[0].family());
    Ok(references)
}

/// Of the versions that clmatrix has installed, these are the last one before the suspect's own,
/// and the newest of one other family.
fn installed_references(suspect: &Device) -> Vec<Release> {
    let version = vendors::parse_stack(&suspect.stack).driver;
    let releases = installed::releases();
    let is_of_its_family = |release: &Release| release.family.family() == suspect.family();

    let older = releases.iter().rfind(|release| {
        let order = version.compare_with_release(release.upstream_version());
        is_of_its_family(release) && order.is_some_and(|order| order.is_gt())
    });
    let other_families = [InstallableFamily::IntelCpu, InstallableFamily::Pocl];
    let of_other_family = other_families.iter().find_map(|&family| {
        releases
            .iter()
            .rfind(|release| release.family == family && !is_of_its_family(release))
    });
    older.into_iter().chain(of_other_family).cloned().collect()
}

/// A driver that is named twice, or under two names, is not its own witness.
fn index_of_added(devices: &mut Vec<Device>, device: Device) -> usize {
    let is_same = |known: &Device| known.to_string() == device.to_string();
    devices.iter().position(is_same).unwrap_or_else(|| {
        devices.push(device);
        devices.len() - 1
    })
}
