//! Decides how many cases run at once, and on which devices.
//!
//! A lane is a thread that runs one case at a time. Devices that compute on the same hardware share
//! their lanes, so that they do not slow each other down.

use std::{collections::HashMap, num::NonZero, sync::Arc, thread};

use super::card::SharedCard;
use crate::{agent::drivers::Device, model::DeviceLimit};

/// A worker's context takes up to a quarter of this on the card, even while it is idle.
const CARD_BYTES_PER_LANE: u64 = 2 << 30;
const MAX_DEFAULT_LANES_PER_CARD: usize = 16;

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
}

/// Returns how many workers a device gets by default, if it has the machine to itself.
pub fn default_lane_count(device: &Device) -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    if !device.is_gpu() {
        return cores;
    }
    let card_bytes = device.stack.limit(DeviceLimit::GlobalMemSize).unwrap_or(0);
    let lanes_with_room = (card_bytes / CARD_BYTES_PER_LANE) as usize;
    cores
        .min(lanes_with_room)
        .clamp(1, MAX_DEFAULT_LANES_PER_CARD)
}

pub struct DeviceLoad<'a> {
    pub device: &'a Device,
    pub job_count: usize,
}

pub struct Lane {
    /// The lane works through the jobs of these devices, in this order.
    pub device_indices: Vec<usize>,
    /// This is set if other lanes use the same GPU.
    pub card: Option<Arc<SharedCard>>,
}

/// Returns the lanes of a run. `lanes_per_hardware` is the value of `--jobs`.
pub fn plan_lanes(loads: &[DeviceLoad], lanes_per_hardware: Option<NonZero<usize>>) -> Vec<Lane> {
    let mut devices_by_hardware: HashMap<Hardware, Vec<usize>> = HashMap::new();
    for (index, load) in loads.iter().enumerate() {
        let hardware = Hardware::of(load.device, index);
        devices_by_hardware.entry(hardware).or_default().push(index);
    }

    let is_card = |hardware: &&Hardware| **hardware != Hardware::Host;
    let card_count = devices_by_hardware.keys().filter(is_card).count();

    let mut lanes = Vec::new();
    for mut device_indices in devices_by_hardware.into_values() {
        let device = loads[device_indices[0]].device;
        let max_lanes = match lanes_per_hardware {
            Some(count) => count.get(),
            None if device.is_gpu() => default_lane_count(device).div_ceil(card_count),
            None => default_lane_count(device),
        };
        let job_count = device_indices
            .iter()
            .map(|&index| loads[index].job_count)
            .sum();

        let lane_count = max_lanes.min(job_count);
        let shares_card = device.is_gpu() && lane_count > 1;
        let card = shares_card.then(Arc::default);
        for _ in 0..lane_count {
            lanes.push(Lane {
                device_indices: device_indices.clone(),
                card: card.clone(),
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
    fn a_card_of_unknown_size_has_one_lane_however_many_drivers_it_has() {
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
