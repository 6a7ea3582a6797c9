//! What a worker reports about the devices of its driver.

use serde::{Deserialize, Serialize};

use crate::model::{Stack, plan::ClVersion};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct DeviceList {
    pub devices: Vec<ListedDevice>,
    /// These are the names of the platforms that have no device.
    pub empty_platforms: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ListedDevice {
    pub index: DeviceIndex,
    /// Only the fields that the driver knows are filled in. The agent adds the rest.
    pub stack: Stack,
    pub capabilities: Capabilities,
    /// The address has the form `0000:01:00.0`.
    pub pci_address: Option<String>,
}

/// The position of a device in the list of platforms, and in that platform's list of devices.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DeviceIndex {
    pub platform: usize,
    pub device: usize,
}

/// The properties of a device that decide whether a case is skipped, but that are not worth
/// recording in the stack of every run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Capabilities {
    pub has_linker: bool,
    pub newest_spirv: Option<ClVersion>,
    pub is_embedded_profile: bool,
    pub is_little_endian: bool,
    /// `-cl-std` takes these versions. Only a device of OpenCL 3.0 lists them.
    pub language_versions: Vec<ClVersion>,
    pub max_work_item_sizes: Vec<usize>,
    /// Only a device of OpenCL 3.0 says whether work-groups can be uneven.
    pub has_uneven_groups: Option<bool>,
    /// These are the bits of `CL_DEVICE_SINGLE_FP_CONFIG`.
    pub float_config: Option<u64>,
    pub has_doubles: bool,
    pub image_limits: ImageLimits,
}

/// The size of a device's largest images, in pixels. What the device does not state is `None`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ImageLimits {
    pub size_2d: [Option<u64>; 2],
    pub size_3d: [Option<u64>; 3],
    pub array_length: Option<u64>,
}
