//! Lists the platforms and devices of the loaded driver, and finds a device again.

use std::ptr::null_mut;

use anyhow::{Context, Result};
use opencl_sys::*;

use super::{
    api::{ClError, DeviceHandles, entry, query_list},
    describe,
    device_info::platform_text,
};
use crate::agent::protocol::{DeviceIndex, DeviceList};

/// Lists every device that can be described. What goes wrong is added to the list's errors.
pub fn list() -> DeviceList {
    let mut list = DeviceList::default();
    match entry::platforms() {
        Ok(platforms) => {
            for (platform_index, platform) in platforms.into_iter().enumerate() {
                add_platform(&mut list, platform_index, platform);
            }
        }
        Err(error) => list.errors.push(format!("{error:#}")),
    }
    list
}

/// Finds a device that an earlier worker has listed.
pub fn find(index: DeviceIndex) -> Result<DeviceHandles> {
    let not_found = "the driver no longer lists the device";
    let platforms = entry::platforms()?;
    let platform = *platforms.get(index.platform).context(not_found)?;
    let devices = devices_of(platform)?;
    let device = *devices.get(index.device).context(not_found)?;
    Ok(DeviceHandles { platform, device })
}

fn add_platform(list: &mut DeviceList, platform_index: usize, platform: cl_platform_id) {
    let platform_name = platform_text(platform, CL_PLATFORM_NAME)
        .unwrap_or_else(|_| "a platform without a name".into());
    let devices = match devices_of(platform) {
        Ok(devices) => devices,
        Err(error) => {
            list.errors.push(format!("{platform_name}: {error}"));
            return;
        }
    };
    if devices.is_empty() {
        list.empty_platforms.push(platform_name);
        return;
    }

    for (device_index, device) in devices.into_iter().enumerate() {
        let index = DeviceIndex {
            platform: platform_index,
            device: device_index,
        };
        match describe::device(index, DeviceHandles { platform, device }) {
            Ok(described) => list.devices.push(described),
            Err(error) => list.errors.push(format!("{platform_name}: {error}")),
        }
    }
}

fn devices_of(platform: cl_platform_id) -> Result<Vec<cl_device_id>, ClError> {
    let result = query_list(null_mut(), |capacity, devices, count| {
        call!(clGetDeviceIDs(
            platform,
            CL_DEVICE_TYPE_ALL,
            capacity,
            devices,
            count
        ))
    });
    match result {
        Err(error) if error.code == CL_DEVICE_NOT_FOUND => Ok(Vec::new()),
        result => result,
    }
}
