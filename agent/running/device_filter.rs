//! Picks the devices that `--device` names from those that discovery has found.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::discovery::Discovery;
use crate::{
    agent::{drivers::Device, system::os},
    model::DeviceKind,
};

/// A longer number, such as 1080, is part of a name.
const MAX_DIGITS_IN_DEVICE_NUMBER: usize = 2;

pub struct NumberedDevice {
    /// This counts from 1 over all devices, also those that are not selected.
    pub number: usize,
    pub device: Device,
}

pub struct SelectedDevices {
    pub numbered: Vec<NumberedDevice>,
    /// These drivers should have given a device, and gave none.
    pub failed_drivers: Vec<String>,
}

impl SelectedDevices {
    pub fn devices(&self) -> Vec<Device> {
        let numbered = self.numbered.iter();
        numbered.map(|numbered| numbered.device.clone()).collect()
    }
}

/// Selects the devices that match any of the filters, or all if there is no filter.
///
/// At least one device is selected. A filter that matches none is an error.
pub fn select_devices(discovery: Discovery, filters: &[String]) -> Result<SelectedDevices> {
    if discovery.devices.is_empty() {
        bail!("no OpenCL device was found. {}", os::HOW_TO_GET_A_DRIVER);
    }
    let mut devices = (1..)
        .zip(discovery.devices)
        .map(|(number, device)| NumberedDevice { number, device })
        .collect_vec();
    if filters.is_empty() {
        return Ok(SelectedDevices {
            numbered: devices,
            failed_drivers: discovery.failed_drivers,
        });
    }

    for filter in filters {
        if !devices.iter().any(|device| device.matches(filter)) {
            let list = devices
                .iter()
                .map(|NumberedDevice { number, device }| format!("{number}  {device}"))
                .join("\n  ");
            bail!("no device matches `{filter}`; there are:\n  {list}");
        }
    }
    devices.retain(|device| filters.iter().any(|filter| device.matches(filter)));

    Ok(SelectedDevices {
        numbered: devices,
        // Every filter has found a device, so the user is missing nothing.
        failed_drivers: Vec::new(),
    })
}

impl NumberedDevice {
    /// A filter is a kind of device, a device's number, or a part of one of its names.
    fn matches(&self, filter: &str) -> bool {
        let filter = filter.trim().to_lowercase();
        let stack = &self.device.stack;
        match filter.as_str() {
            "cpu" => return stack.device_kind == Some(DeviceKind::Cpu),
            "gpu" => return stack.device_kind == Some(DeviceKind::Gpu),
            _ => {}
        }

        if filter.len() <= MAX_DIGITS_IN_DEVICE_NUMBER
            && let Ok(number) = filter.parse::<usize>()
        {
            return number == self.number;
        }

        let full_name = self.device.to_string();
        [&full_name, &stack.device_name, &stack.platform_name]
            .iter()
            .any(|name| name.to_lowercase().contains(&filter))
    }
}
