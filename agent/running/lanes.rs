//! Decides how many cases run at once, and on which devices.
//!
//! A lane is a thread that runs one case at a time. Devices that compute on the same hardware share
//! their lanes, so that they do not slow each other down.

use std::{collections::HashMap, num::NonZero, thread};

use crate::agent::drivers::Device;

/// What a device computes on.
#[derive(PartialEq, Eq, Hash)]
enum Hardware<'a> {
    /// All devices that are not GPUs use the host's processors.
    Host,
    /// Two drivers for one card report the same address.
    Card { pci_address: &'a str },
    /// A GPU without an address is taken to be a card of its own.
    UnidentifiedCard { device_index: usize },
}

impl<'a> Hardware<'a> {
    fn of(device: &'a Device, device_index: usize) -> Self {
        if !device.is_gpu() {
            return Self::Host;
        }
        match &device.pci_address {
            Some(pci_address) => Self::Card { pci_address },
            None => Self::UnidentifiedCard { device_index },
        }
    }

    fn default_lane_count(&self) -> usize {
        match (self, thread::available_parallelism()) {
            (Self::Host, Ok(cores)) => cores.get(),
            _ => 1,
        }
    }
}

pub struct DeviceLoad<'a> {
    pub device: &'a Device,
    pub job_count: usize,
}

pub struct Lane {
    /// The lane works through the jobs of these devices, in this order.
    pub device_indices: Vec<usize>,
}

/// Returns the lanes of a run. `lanes_per_hardware` is the value of `--jobs`.
pub fn plan_lanes(loads: &[DeviceLoad], lanes_per_hardware: Option<NonZero<usize>>) -> Vec<Lane> {
    let mut devices_by_hardware: HashMap<Hardware, Vec<usize>> = HashMap::new();
    for (index, load) in loads.iter().enumerate() {
        let hardware = Hardware::of(load.device, index);
        devices_by_hardware.entry(hardware).or_default().push(index);
    }

    let mut lanes = Vec::new();
    for (hardware, mut device_indices) in devices_by_hardware {
        let max_lanes = match lanes_per_hardware {
            Some(count) => count.get(),
            None => hardware.default_lane_count(),
        };
        let job_count = device_indices
            .iter()
            .map(|&index| loads[index].job_count)
            .sum();

        for _ in 0..max_lanes.min(job_count) {
            lanes.push(Lane {
                device_indices: device_indices.clone(),
            });
            // Each lane starts at another device, and then helps with the rest.
            device_indices.rotate_left(1);
        }
    }
    lanes
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::{
        agent::{
            drivers::Driver,
            protocol::{Capabilities, DeviceIndex},
        },
        model::{DeviceKind, Stack},
    };

    fn device(kind: DeviceKind, pci_address: Option<&str>) -> Device {
        Device {
            driver: Driver::built_in(),
            index: DeviceIndex {
                platform: 0,
                device: 0,
            },
            stack: Stack {
                device_kind: Some(kind),
                ..Stack::default()
            },
            capabilities: Capabilities::default(),
            pci_address: pci_address.map(String::from),
        }
    }

    /// Returns the device indices of each lane, where every device has two jobs.
    fn lanes_of(devices: &[Device], jobs_flag: Option<NonZero<usize>>) -> Vec<Vec<usize>> {
        let loads = devices
            .iter()
            .map(|device| DeviceLoad {
                device,
                job_count: 2,
            })
            .collect_vec();
        let lanes = plan_lanes(&loads, jobs_flag).into_iter();
        lanes.map(|lane| lane.device_indices).sorted().collect()
    }

    #[test]
    fn each_card_has_one_lane_however_many_drivers_it_has() {
        let gpus = [Some("0000:01:00.0"), None, Some("0000:01:00.0"), None]
            .map(|pci_address| device(DeviceKind::Gpu, pci_address));
        assert_eq!(lanes_of(&gpus, None), [vec![0, 2], vec![1], vec![3]]);
    }

    #[test]
    fn cpu_devices_share_their_lanes_and_there_are_no_more_lanes_than_jobs() {
        let cpus = [device(DeviceKind::Cpu, None), device(DeviceKind::Cpu, None)];
        assert_eq!(lanes_of(&cpus, NonZero::new(2)), [[0, 1], [1, 0]]);
        assert_eq!(lanes_of(&cpus, NonZero::new(9)).len(), 4);
    }
}
