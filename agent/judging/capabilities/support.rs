//! Answers questions about what a device supports, and words the reason for a skip.

use std::fmt::Display;

use crate::{
    agent::{drivers::Device, protocol::Capabilities},
    model::{DeviceLimit, Stack, plan::ClVersion},
};

/// The message of a skipped case, such as `needs cl_khr_fp64`.
pub type SkipReason = String;

/// Gives the reason `needs <requirement>` unless the requirement is met.
pub fn require(is_met: bool, requirement: impl Display) -> Result<(), SkipReason> {
    if is_met {
        Ok(())
    } else {
        Err(format!("needs {requirement}"))
    }
}

/// What a device says that it supports.
pub struct DeviceSupport<'a> {
    pub stack: &'a Stack,
    pub capabilities: &'a Capabilities,
    /// This is read from `CL_DEVICE_VERSION`.
    pub opencl_version: ClVersion,
    /// This is read from `CL_DEVICE_OPENCL_C_VERSION`.
    pub language_version: ClVersion,
}

impl<'a> DeviceSupport<'a> {
    pub fn of(device: &'a Device) -> Self {
        let stack = &device.stack;
        let parse = |text: &str| ClVersion::from_version_string(text).unwrap_or(ClVersion(1, 0));
        Self {
            stack,
            capabilities: &device.capabilities,
            opencl_version: parse(&stack.device_version),
            language_version: parse(stack.opencl_c_version.as_deref().unwrap_or_default()),
        }
    }

    /// Returns whether the device lists this extension or OpenCL C feature.
    pub fn has_extension(&self, name: &str) -> bool {
        self.stack.extensions.iter().any(|listed| listed == name)
    }

    pub fn has_doubles(&self) -> bool {
        self.capabilities.has_doubles
            || self.has_extension("cl_khr_fp64")
            || self.has_extension("cl_amd_fp64")
    }

    /// Only the embedded profile makes 64-bit integers optional.
    pub fn has_64_bit_integers(&self) -> bool {
        !self.capabilities.is_embedded_profile
            || self.has_extension("cles_khr_int64")
            || self.has_extension("__opencl_c_int64")
    }

    /// Returns whether `-cl-std` takes this version of OpenCL C.
    pub fn has_language_version(&self, version: ClVersion) -> bool {
        let listed_versions = &self.capabilities.language_versions;
        // Oclgrind has a list although it is of OpenCL 1.2, and cannot compile all that it lists.
        let has_valid_list = self.opencl_version >= ClVersion(3, 0) && !listed_versions.is_empty();
        if !has_valid_list {
            return version <= self.language_version;
        }

        // A device of 3.0 need not have 2.0, so only the versions below 2.0 go without saying.
        let is_implied = version < ClVersion(2, 0) && version <= self.language_version;
        is_implied || listed_versions.contains(&version)
    }

    pub fn require_extension(&self, name: &str) -> Result<(), SkipReason> {
        require(self.has_extension(name), name)
    }

    pub fn require_opencl(&self, needed: ClVersion) -> Result<(), SkipReason> {
        let actual = self.opencl_version;
        require(
            actual >= needed,
            format_args!("OpenCL {needed}; the device has {actual}"),
        )
    }

    /// A limit that the device does not state counts as zero.
    pub fn require_limit(&self, limit: DeviceLimit, needed: u64) -> Result<(), SkipReason> {
        let actual = self.stack.limit(limit).unwrap_or(0);
        require(
            actual >= needed,
            format_args!("{limit} of {needed}; the device has {actual}"),
        )
    }

    /// A limit that the device does not state counts as met.
    pub fn require_limit_if_stated(
        &self,
        limit: DeviceLimit,
        needed: u64,
    ) -> Result<(), SkipReason> {
        match self.stack.limit(limit) {
            Some(_) => self.require_limit(limit, needed),
            None => Ok(()),
        }
    }
}
