//! One device of one driver, as discovery found it.

use std::fmt;

use super::Driver;
use crate::{
    agent::protocol::{Capabilities, DeviceIndex},
    analysis::vendors::{self, Family},
    model::{DeviceKind, Stack},
};

#[derive(Clone, Debug)]
pub struct Device {
    pub driver: Driver,
    pub place: DeviceIndex,
    pub stack: Stack,
    pub capabilities: Capabilities,
    pub pci_address: Option<String>,
}

impl Device {
    /// Whether a kernel that hangs here can take the machine with it.
    pub fn is_gpu(&self) -> bool {
        matches!(
            self.stack.device_kind,
            Some(DeviceKind::Gpu | DeviceKind::Accelerator)
        )
    }

    pub fn is_oclgrind(&self) -> bool {
        vendors::identify(&self.stack).family == Family::Oclgrind
    }
}

/// `PoCL 7.1 on AMD EPYC 7R13`
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let it = vendors::identify(&self.stack);
        write!(
            f,
            "{} {} on {}",
            it.family.name(),
            it.driver,
            it.device_name
        )?;
        self.stack
            .env
            .iter()
            .try_for_each(|(name, value)| write!(f, ", {name}={value}"))
    }
}
