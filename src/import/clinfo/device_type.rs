//! Reads a device's type, in any of the ways that `clinfo` writes it.

use crate::model::DeviceKind;

/// Returns `None` for a device that says it is both a CPU and a GPU, or neither.
pub fn parse_device_kind(device_type: &str) -> Option<DeviceKind> {
    let device_type = device_type.to_uppercase();
    match (device_type.contains("CPU"), device_type.contains("GPU")) {
        (true, false) => Some(DeviceKind::Cpu),
        (false, true) => Some(DeviceKind::Gpu),
        _ => None,
    }
}
