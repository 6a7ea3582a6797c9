//! Asks the loaded drivers for their devices.

use std::{ffi::c_void, ptr::null_mut};

use itertools::Itertools;
use opencl_sys::*;
use strum::VariantArray;

use super::{
    api::{ClError, DeviceId, listed, text},
    entry::platforms,
};
use crate::{
    agent::protocol::{Capabilities, DeviceIndex, DeviceList, ImageLimits, ListedDevice},
    model::{DeviceKind, Limit, Stack, plan::ClVersion},
};

pub fn list() -> DeviceList {
    let mut listing = DeviceList::default();
    let platforms = platforms().unwrap_or_else(|error| {
        listing.errors.push(format!("{error:#}"));
        Vec::new()
    });
    for (platform_index, &platform) in platforms.iter().enumerate() {
        let name = platform_text(platform, CL_PLATFORM_NAME);
        let name = name.unwrap_or_else(|_| "a platform without a name".into());
        match devices(platform) {
            Ok(devices) if devices.is_empty() => listing.empty.push(name),
            Ok(devices) => {
                for (index, device) in devices.into_iter().enumerate() {
                    let place = DeviceIndex {
                        platform: platform_index,
                        device: index,
                    };
                    match describe(place, platform, Asked(device)) {
                        Ok(listed) => listing.devices.push(listed),
                        Err(error) => listing.errors.push(format!("{name}: {error}")),
                    }
                }
            }
            Err(error) => listing.errors.push(format!("{name}: {error}")),
        }
    }
    listing
}

/// The platform and the device at that place, if they are still there.
pub fn find(place: DeviceIndex) -> anyhow::Result<Option<(*mut c_void, DeviceId)>> {
    let Some(&platform) = platforms()?.get(place.platform) else {
        return Ok(None);
    };
    Ok(devices(platform)?
        .get(place.device)
        .map(|device| (platform, *device)))
}

fn platform_text(platform: *mut c_void, name: cl_platform_info) -> Result<String, ClError> {
    Ok(text(&query_bytes!(clGetPlatformInfo(platform, name))?))
}

fn devices(platform: *mut c_void) -> Result<Vec<DeviceId>, ClError> {
    match listed(null_mut(), |room, place, count| {
        call!(clGetDeviceIDs(
            platform,
            CL_DEVICE_TYPE_ALL,
            room,
            place,
            count
        ))
    }) {
        Err(ClError {
            code: CL_DEVICE_NOT_FOUND,
            ..
        }) => Ok(Vec::new()),
        found => found,
    }
}

/// A device under questioning. What an older driver does not know is `None` or empty.
struct Asked(DeviceId);

impl Asked {
    fn text(&self, name: cl_device_info) -> Result<String, ClError> {
        Ok(text(&query_bytes!(clGetDeviceInfo(self.0, name))?))
    }

    fn bytes(&self, name: cl_device_info) -> Vec<u8> {
        query_bytes!(clGetDeviceInfo(self.0, name)).unwrap_or_default()
    }

    fn number(&self, name: cl_device_info) -> Option<u64> {
        let bytes = self.bytes(name);
        let narrow = bytes
            .as_slice()
            .try_into()
            .map(|bytes| u32::from_ne_bytes(bytes).into());
        narrow
            .or(bytes.as_slice().try_into().map(u64::from_ne_bytes))
            .ok()
    }

    /// An array of `cl_name_version`.
    fn named_versions(&self, name: cl_device_info) -> Vec<(String, ClVersion)> {
        let entry = |entry: &[u8; 68]| {
            let version = u32::from_ne_bytes([entry[0], entry[1], entry[2], entry[3]]);
            let name = entry[4..]
                .split(|byte| *byte == 0)
                .next()
                .unwrap_or_default();
            (
                text(name),
                ClVersion((version >> 22) as u8, (version >> 12 & 0x3ff) as u8),
            )
        };
        self.bytes(name).as_chunks().0.iter().map(entry).collect()
    }

    fn kind(&self) -> DeviceKind {
        match self
            .number(CL_DEVICE_TYPE)
            .map(|bits| bits & !CL_DEVICE_TYPE_DEFAULT)
        {
            Some(CL_DEVICE_TYPE_CPU) => DeviceKind::Cpu,
            Some(CL_DEVICE_TYPE_GPU) => DeviceKind::Gpu,
            Some(CL_DEVICE_TYPE_ACCELERATOR) => DeviceKind::Accelerator,
            _ => DeviceKind::Other,
        }
    }

    fn pci_address(&self, extensions: &[String]) -> Option<String> {
        let has = |name: &str| extensions.iter().any(|own| own == name);
        let [domain, bus, device, function] = if has("cl_khr_pci_bus_info") {
            let bytes = self.bytes(CL_DEVICE_PCI_BUS_INFO_KHR);
            bytes
                .as_chunks()
                .0
                .iter()
                .map(|word| u32::from_ne_bytes(*word))
                .collect_array()?
        } else if has("cl_amd_device_attribute_query") {
            // A `cl_device_topology_amd` of the PCIe kind ends in bus, device and function.
            let bytes: [u8; 24] = self.bytes(CL_DEVICE_TOPOLOGY_AMD).try_into().ok()?;
            (bytes[0] == 1).then(|| [0, bytes[21], bytes[22], bytes[23]].map(u32::from))?
        } else if has("cl_nv_device_attribute_query") {
            let slot = self.number(CL_DEVICE_PCI_SLOT_ID_NV)? as u32;
            [
                0,
                self.number(CL_DEVICE_PCI_BUS_ID_NV)? as u32,
                slot >> 3,
                slot & 7,
            ]
        } else {
            return None;
        };
        Some(format!("{domain:04x}:{bus:02x}:{device:02x}.{function:x}"))
    }
}

fn describe(
    place: DeviceIndex,
    platform: *mut c_void,
    device: Asked,
) -> Result<ListedDevice, ClError> {
    let of_platform = |name| platform_text(platform, name);
    let lists = [
        device.text(CL_DEVICE_EXTENSIONS)?,
        of_platform(CL_PLATFORM_EXTENSIONS)?,
    ];
    let features = device
        .named_versions(CL_DEVICE_OPENCL_C_FEATURES)
        .into_iter()
        .map(|it| it.0);
    let extensions = lists
        .iter()
        .flat_map(|list| list.split_whitespace().map(String::from));
    let extensions = extensions.chain(features).sorted().dedup().collect_vec();
    let limits = Limit::VARIANTS
        .iter()
        .filter_map(|limit| Some((limit.to_string(), device.number(query_of(*limit))?)));
    Ok(ListedDevice {
        place,
        pci_address: device.pci_address(&extensions),
        capabilities: capabilities(&device),
        stack: Stack {
            platform_name: of_platform(CL_PLATFORM_NAME)?,
            platform_version: of_platform(CL_PLATFORM_VERSION)?,
            platform_vendor: of_platform(CL_PLATFORM_VENDOR).ok(),
            device_name: device.text(CL_DEVICE_NAME)?,
            device_version: device.text(CL_DEVICE_VERSION)?,
            driver_version: device.text(CL_DRIVER_VERSION)?,
            device_vendor: device.text(CL_DEVICE_VENDOR).ok(),
            device_kind: Some(device.kind()),
            opencl_c_version: device.text(CL_DEVICE_OPENCL_C_VERSION).ok(),
            limits: limits.collect(),
            extensions,
            ..Stack::default()
        },
    })
}

fn capabilities(device: &Asked) -> Capabilities {
    let is_set = |name| device.number(name).map(|flag| flag != 0);
    let languages = device.named_versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS);
    let work_item_sizes = device.bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES);
    let work_item_sizes = work_item_sizes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(usize::from_ne_bytes);
    let intermediate_languages = device.text(CL_DEVICE_IL_VERSION).unwrap_or_default();
    let spirv_versions = intermediate_languages
        .split_whitespace()
        .filter_map(|name| name.strip_prefix("SPIR-V_")?.parse::<ClVersion>().ok());
    let plane = [CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT];
    let volume = [
        CL_DEVICE_IMAGE3D_MAX_WIDTH,
        CL_DEVICE_IMAGE3D_MAX_HEIGHT,
        CL_DEVICE_IMAGE3D_MAX_DEPTH,
    ];
    Capabilities {
        linker: is_set(CL_DEVICE_LINKER_AVAILABLE) == Some(true),
        spirv: spirv_versions.max(),
        embedded_profile: device
            .text(CL_DEVICE_PROFILE)
            .is_ok_and(|it| it.contains("EMBEDDED")),
        little_endian: is_set(CL_DEVICE_ENDIAN_LITTLE) != Some(false),
        languages: languages.into_iter().map(|(_, version)| version).collect(),
        work_item_sizes: work_item_sizes.collect(),
        uneven_groups: is_set(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT),
        float_config: device.number(CL_DEVICE_SINGLE_FP_CONFIG),
        doubles: is_set(CL_DEVICE_DOUBLE_FP_CONFIG) == Some(true),
        image_limits: ImageLimits {
            plane: plane.map(|name| device.number(name)),
            volume: volume.map(|name| device.number(name)),
            array_length: device.number(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),
        },
    }
}

fn query_of(limit: Limit) -> cl_device_info {
    match limit {
        Limit::AddressBits => CL_DEVICE_ADDRESS_BITS,
        Limit::GlobalMemSize => CL_DEVICE_GLOBAL_MEM_SIZE,
        Limit::ImageSupport => CL_DEVICE_IMAGE_SUPPORT,
        Limit::LocalMemSize => CL_DEVICE_LOCAL_MEM_SIZE,
        Limit::MaxComputeUnits => CL_DEVICE_MAX_COMPUTE_UNITS,
        Limit::MaxConstantArgs => CL_DEVICE_MAX_CONSTANT_ARGS,
        Limit::MaxConstantBufferSize => CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
        Limit::MaxMemAllocSize => CL_DEVICE_MAX_MEM_ALLOC_SIZE,
        Limit::MaxParameterSize => CL_DEVICE_MAX_PARAMETER_SIZE,
        Limit::MaxWorkGroupSize => CL_DEVICE_MAX_WORK_GROUP_SIZE,
        Limit::MemBaseAddrAlign => CL_DEVICE_MEM_BASE_ADDR_ALIGN,
        Limit::PrintfBufferSize => CL_DEVICE_PRINTF_BUFFER_SIZE,
    }
}
