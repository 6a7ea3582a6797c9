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
        vendors::parse_stack(&self.stack).family == Family::Oclgrind
    }
}

/// Writes `PoCL 7.1 on AMD EPYC 7R13`, followed by the variables of the stack.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parsed_stack = vendors::parse_stack(&self.stack);
        let family = parsed_stack.family.name();
        write!(
            f,
            "{family} {} on {}",
            parsed_stack.driver, parsed_stack.device_name
        )?;

        for (name, value) in &self.stack.env {
            write!(f, ", {name}={value}")?;
        }
        Ok(())
    }
}
