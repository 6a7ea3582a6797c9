//! Reads single properties of a device or a platform, and decodes their bytes.

use opencl_sys::*;

use super::api::{ClError, string_from_driver};
use crate::model::plan::ClVersion;

/// A `cl_name_version` is a packed version of 4 bytes and then a name of 64.
const NAME_VERSION_BYTES: usize = 68;

pub fn platform_text(platform: cl_platform_id, name: cl_platform_info) -> Result<String, ClError> {
    let bytes = query_bytes!(clGetPlatformInfo(platform, name))?;
    Ok(string_from_driver(&bytes))
}

/// Calls `clGetDeviceInfo` for one device. An older driver does not know the newer properties, so
/// all methods but `text` return `None` or an empty list instead of an error.
pub struct DeviceInfo {
    device: cl_device_id,
}

impl DeviceInfo {
    pub fn new(device: cl_device_id) -> Self {
        Self { device }
    }

    pub fn text(&self, name: cl_device_info) -> Result<String, ClError> {
        let bytes = query_bytes!(clGetDeviceInfo(self.device, name))?;
        Ok(string_from_driver(&bytes))
    }

    pub fn bytes(&self, name: cl_device_info) -> Vec<u8> {
        query_bytes!(clGetDeviceInfo(self.device, name)).unwrap_or_default()
    }

    /// Reads a number of 32 or 64 bits.
    pub fn number(&self, name: cl_device_info) -> Option<u64> {
        let bytes = self.bytes(name);
        if let Some(four_bytes) = bytes.as_array() {
            return Some(u32::from_ne_bytes(*four_bytes).into());
        }
        let eight_bytes = bytes.as_array()?;
        Some(u64::from_ne_bytes(*eight_bytes))
    }

    pub fn is_nonzero(&self, name: cl_device_info) -> Option<bool> {
        self.number(name).map(|number| number != 0)
    }

    /// Reads an array whose items have `N` bytes each.
    pub fn array<T, const N: usize>(
        &self,
        name: cl_device_info,
        decode: fn([u8; N]) -> T,
    ) -> Vec<T> {
        let bytes = self.bytes(name);
        let (items, _incomplete_rest) = bytes.as_chunks();
        items.iter().copied().map(decode).collect()
    }

    pub fn named_versions(&self, name: cl_device_info) -> Vec<NamedVersion> {
        self.array(name, NamedVersion::decode)
    }
}

/// A decoded `cl_name_version`.
pub struct NamedVersion {
    pub name: String,
    pub version: ClVersion,
}

impl NamedVersion {
    fn decode(bytes: [u8; NAME_VERSION_BYTES]) -> Self {
        let packed_version = u32::from_ne_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
        let major = version_major(packed_version) as u8;
        let minor = version_minor(packed_version) as u8;

        let padded_name = &bytes[4..];
        let name = padded_name.split(|byte| *byte == 0).next();
        Self {
            name: string_from_driver(name.unwrap_or_default()),
            version: ClVersion(major, minor),
        }
    }
}
