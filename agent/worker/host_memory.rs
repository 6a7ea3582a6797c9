//! Finds out whether the machine has room, so that a shortage is never taken for a driver's fault.

use std::{hint, process};

use opencl_sys::*;

use super::device_info::DeviceInfo;
use crate::{
    agent::{protocol::stop::Stop, system::procfs},
    model::limits,
};

/// A driver may map an object and a staging copy of it.
const MAPPINGS_PER_OBJECT: u64 = 2;

pub fn is_short() -> bool {
    !can_allocate(limits::SPARE_MEMORY)
}

/// Stops the pass unless the machine has what the device needs of it for an object of this size.
pub fn require_room(device: &DeviceInfo, size: usize) -> Result<(), Stop> {
    let lacks_memory = uses_host_memory(device) && !has_free_memory(size);
    if lacks_memory || !has_address_space(size) {
        return Err(Stop::HostMemoryShort { size });
    }
    Ok(())
}

fn uses_host_memory(device: &DeviceInfo) -> bool {
    let is_cpu = device.number(CL_DEVICE_TYPE).unwrap_or(0) & CL_DEVICE_TYPE_CPU != 0;
    is_cpu || device.is_nonzero(CL_DEVICE_HOST_UNIFIED_MEMORY) == Some(true)
}

/// Linux grants an allocation that it cannot back, so there the free memory is looked up too.
fn has_free_memory(size: usize) -> bool {
    let needed = size.saturating_add(limits::SPARE_MEMORY);
    let is_available = procfs::available_memory().is_none_or(|bytes| bytes >= needed as u64);
    is_available && can_allocate(needed)
}

fn has_address_space(size: usize) -> bool {
    let needed = MAPPINGS_PER_OBJECT * size as u64 + limits::SPARE_MEMORY as u64;
    procfs::address_space_left(process::id()).is_none_or(|bytes| bytes >= needed)
}

fn can_allocate(size: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(size);
    // Without this, the optimiser removes the allocation and assumes that it worked.
    hint::black_box(&probe);
    reserved.is_ok()
}
