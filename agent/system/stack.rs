//! Fills in the fields of a stack that come from the operating system, and not from the driver.

use std::{env, sync::LazyLock};

use os_info::{Type, Version};

use super::{os, sysfs::PciDevice};
use crate::model::Stack;

static OS_NAME: LazyLock<String> = LazyLock::new(|| {
    let info = os_info::get();
    os_name(info.os_type(), info.version())
});

/// Adds what the system knows to the stack that a driver has reported.
pub fn complete_stack(stack: Stack, pci_address: Option<&str>) -> Stack {
    let pci_device = pci_address.map(PciDevice::at);
    Stack {
        os: OS_NAME.clone(),
        os_family: Some(env::consts::OS.to_owned()),
        kernel: os::kernel_release(),
        kernel_module: pci_device.as_ref().and_then(PciDevice::kernel_module),
        pci_id: pci_device.as_ref().and_then(PciDevice::id),
        bits: Some(usize::BITS as u8),
        cpu: os::processor_name(),
        ..stack
    }
}

/// Writes the version as the system's makers do. `os_info` reads every version as three numbers,
/// so it turns `12` into 12.0.0 and `24.04` into 24.4.0.
fn os_name(system: Type, version: &Version) -> String {
    let is_numbered_by_date = matches!(system, Type::Ubuntu | Type::Pop | Type::NixOS);
    match version {
        Version::Unknown | Version::Rolling(_) => system.to_string(),
        Version::Semantic(year, month, _) if is_numbered_by_date => {
            format!("{system} {year}.{month:02}")
        }
        _ => format!("{system} {}", version.to_string().trim_end_matches(".0")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_is_named_as_its_makers_name_it() {
        let ubuntu = os_name(Type::Ubuntu, &Version::Semantic(24, 4, 0));
        assert_eq!(ubuntu, "Ubuntu 24.04");

        let fedora = os_name(Type::Fedora, &Version::Semantic(40, 0, 0));
        assert_eq!(fedora, "Fedora 40");
    }
}
