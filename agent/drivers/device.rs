//! One device of one driver, as discovery found it.

use std::fmt;

use super::driver::Driver;
use crate::{
    agent::protocol::{Capabilities, DeviceIndex},
    analysis::vendors::{self, Family},
    model::{DeviceKind, Stack},
};

#[derive(Clone, Debug)]
pub struct Device {
    pub driver: Driver,
    /// A worker finds the device again by this index.
    pub index: DeviceIndex,
    pub stack: Stack,
    pub capabilities: Capabilities,
    /// The address has the form `0000:01:00.0`.
    pub pci_address: Option<String>,
}

impl Device {
    /// Returns whether a kernel that hangs here can take the machine down. That holds for an
    /// accelerator too.
    pub fn is_gpu(&self) -> bool {
        matches!(
            self.stack.device_kind,
            Some(DeviceKind::Gpu | DeviceKind::Accelerator)
        )
    }

    pub fn is_oclgrind(&self) -> bool {
        self.family() == Family::Oclgrind
    }

    pub fn family(&self) -> Family {
        vendors::parse_stack(&self.stack).family
    }

    /// Returns the driver's name and version, as in `PoCL 7.1`.
    pub fn driver_label(&self) -> String {
        let parsed_stack = vendors::parse_stack(&self.stack);
        let build = self.driver.build_suffix();
        format!(
            "{} {}{build}",
            parsed_stack.family.name(),
            parsed_stack.driver
        )
    }
}

/// Writes `PoCL 7.1 on AMD EPYC 7R13`, followed by the variables of the stack.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let device_name = vendors::parse_stack(&self.stack).device_name;
        write!(f, "{} on {device_name}", self.driver_label())?;

        for (name, value) in &self.stack.env {
            write!(f, ", {name}={value}")?;
        }
        Ok(())
    }
}
