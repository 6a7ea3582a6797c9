//! Describes a device: the driver's part of its stack, its capabilities and its PCI address.

use std::{collections::BTreeMap, fmt};

use opencl_sys::*;
use strum::VariantArray;

use super::{
    api::{ClError, DeviceHandles},
    device_info::{DeviceInfo, platform_text},
};
use crate::{
    agent::protocol::{Capabilities, DeviceIndex, ImageLimits, ListedDevice},
    model::{DeviceKind, DeviceLimit, Stack, plan::ClVersion},
};

pub fn device(index: DeviceIndex, handles: DeviceHandles) -> Result<ListedDevice, ClError> {
    let info = DeviceInfo::new(handles.device);
    let extensions = extensions(handles.platform, &info)?;
    let pci_address = pci_address(&info, &extensions);

    Ok(ListedDevice {
        index,
        pci_address: pci_address.map(|address| address.to_string()),
        capabilities: capabilities(&info),
        stack: stack(handles.platform, &info, extensions)?,
    })
}

/// Returns the fields of the stack that the driver knows.
fn stack(
    platform: cl_platform_id,
    info: &DeviceInfo,
    extensions: Vec<String>,
) -> Result<Stack, ClError> {
    Ok(Stack {
        platform_name: platform_text(platform, CL_PLATFORM_NAME)?,
        platform_version: platform_text(platform, CL_PLATFORM_VERSION)?,
        platform_vendor: platform_text(platform, CL_PLATFORM_VENDOR).ok(),
        device_name: info.text(CL_DEVICE_NAME)?,
        device_version: info.text(CL_DEVICE_VERSION)?,
        driver_version: info.text(CL_DRIVER_VERSION)?,
        device_vendor: info.text(CL_DEVICE_VENDOR).ok(),
        device_kind: Some(device_kind(info)),
        opencl_c_version: info.text(CL_DEVICE_OPENCL_C_VERSION).ok(),
        limits: limits(info),
        extensions,
        ..Stack::default()
    })
}

/// Returns the extensions of the device and of its platform, and the device's OpenCL C features,
/// as one sorted list.
fn extensions(platform: cl_platform_id, info: &DeviceInfo) -> Result<Vec<String>, ClError> {
    let device_extensions = info.text(CL_DEVICE_EXTENSIONS)?;
    let platform_extensions = platform_text(platform, CL_PLATFORM_EXTENSIONS)?;
    let features = info.named_versions(CL_DEVICE_OPENCL_C_FEATURES);

    let mut names = Vec::new();
    names.extend(device_extensions.split_whitespace().map(String::from));
    names.extend(platform_extensions.split_whitespace().map(String::from));
    names.extend(features.into_iter().map(|feature| feature.name));
    names.sort();
    names.dedup();
    Ok(names)
}

fn device_kind(info: &DeviceInfo) -> DeviceKind {
    let Some(type_bits) = info.number(CL_DEVICE_TYPE) else {
        return DeviceKind::Other;
    };
    match type_bits & !CL_DEVICE_TYPE_DEFAULT {
        CL_DEVICE_TYPE_CPU => DeviceKind::Cpu,
        CL_DEVICE_TYPE_GPU => DeviceKind::Gpu,
        CL_DEVICE_TYPE_ACCELERATOR => DeviceKind::Accelerator,
        _ => DeviceKind::Other,
    }
}

fn limits(info: &DeviceInfo) -> BTreeMap<String, u64> {
    let mut limits = BTreeMap::new();
    for limit in DeviceLimit::VARIANTS {
        if let Some(value) = info.number(property_of(*limit)) {
            limits.insert(limit.to_string(), value);
        }
    }
    limits
}

fn property_of(limit: DeviceLimit) -> cl_device_info {
    match limit {
        DeviceLimit::AddressBits => CL_DEVICE_ADDRESS_BITS,
        DeviceLimit::GlobalMemSize => CL_DEVICE_GLOBAL_MEM_SIZE,
        DeviceLimit::ImageSupport => CL_DEVICE_IMAGE_SUPPORT,
        DeviceLimit::LocalMemSize => CL_DEVICE_LOCAL_MEM_SIZE,
        DeviceLimit::MaxComputeUnits => CL_DEVICE_MAX_COMPUTE_UNITS,
        DeviceLimit::MaxConstantArgs => CL_DEVICE_MAX_CONSTANT_ARGS,
        DeviceLimit::MaxConstantBufferSize => CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
        DeviceLimit::MaxMemAllocSize => CL_DEVICE_MAX_MEM_ALLOC_SIZE,
        DeviceLimit::MaxParameterSize => CL_DEVICE_MAX_PARAMETER_SIZE,
        DeviceLimit::MaxWorkGroupSize => CL_DEVICE_MAX_WORK_GROUP_SIZE,
        DeviceLimit::MemBaseAddrAlign => CL_DEVICE_MEM_BASE_ADDR_ALIGN,
        DeviceLimit::PrintfBufferSize => CL_DEVICE_PRINTF_BUFFER_SIZE,
    }
}

fn capabilities(info: &DeviceInfo) -> Capabilities {
    let languages = info.named_versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS);
    let profile = info.text(CL_DEVICE_PROFILE).unwrap_or_default();

    Capabilities {
        has_linker: info.is_nonzero(CL_DEVICE_LINKER_AVAILABLE).unwrap_or(false),
        newest_spirv: newest_spirv(info),
        is_embedded_profile: profile.contains("EMBEDDED"),
        is_little_endian: info.is_nonzero(CL_DEVICE_ENDIAN_LITTLE).unwrap_or(true),
        language_versions: languages.iter().map(|language| language.version).collect(),
        max_work_item_sizes: info.array(CL_DEVICE_MAX_WORK_ITEM_SIZES, usize::from_ne_bytes),
        has_uneven_groups: info.is_nonzero(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT),
        float_config: info.number(CL_DEVICE_SINGLE_FP_CONFIG),
        has_doubles: info.is_nonzero(CL_DEVICE_DOUBLE_FP_CONFIG).unwrap_or(false),
        image_limits: image_limits(info),
    }
}

fn newest_spirv(info: &DeviceInfo) -> Option<ClVersion> {
    let intermediate_languages = info.text(CL_DEVICE_IL_VERSION).ok()?;
    intermediate_languages
        .split_whitespace()
        .filter_map(|language| language.strip_prefix("SPIR-V_"))
        .filter_map(|version| version.parse().ok())
        .max()
}

fn image_limits(info: &DeviceInfo) -> ImageLimits {
    ImageLimits {
        size_2d: [
            info.number(CL_DEVICE_IMAGE2D_MAX_WIDTH),
            info.number(CL_DEVICE_IMAGE2D_MAX_HEIGHT),
        ],
        size_3d: [
            info.number(CL_DEVICE_IMAGE3D_MAX_WIDTH),
            info.number(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
            info.number(CL_DEVICE_IMAGE3D_MAX_DEPTH),
        ],
        array_length: info.number(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),
    }
}

struct PciAddress {
    domain: u32,
    bus: u32,
    device: u32,
    function: u32,
}

/// Writes the address as Linux does: `0000:01:00.0`.
impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:04x}:{:02x}:{:02x}.{:x}",
            self.domain, self.bus, self.device, self.function
        )
    }
}

/// Only an extension tells the address, and there are three of them.
fn pci_address(info: &DeviceInfo, extensions: &[String]) -> Option<PciAddress> {
    let has_extension = |name: &str| extensions.iter().any(|listed| listed == name);

    if has_extension("cl_khr_pci_bus_info") {
        khronos_pci_address(info)
    } else if has_extension("cl_amd_device_attribute_query") {
        amd_pci_address(info)
    } else if has_extension("cl_nv_device_attribute_query") {
        nvidia_pci_address(info)
    } else {
        None
    }
}

fn khronos_pci_address(info: &DeviceInfo) -> Option<PciAddress> {
    let words = info.array(CL_DEVICE_PCI_BUS_INFO_KHR, u32::from_ne_bytes);
    let [domain, bus, device, function] = words.try_into().ok()?;
    Some(PciAddress {
        domain,
        bus,
        device,
        function,
    })
}

/// Decodes a `cl_device_topology_amd`, which starts with its kind and ends with the address.
fn amd_pci_address(info: &DeviceInfo) -> Option<PciAddress> {
    const PCIE_KIND: u8 = 1;

    let topology: [u8; 24] = info.bytes(CL_DEVICE_TOPOLOGY_AMD).try_into().ok()?;
    let [PCIE_KIND, .., bus, device, function] = topology else {
        return None;
    };
    Some(PciAddress {
        domain: 0,
        bus: bus.into(),
        device: device.into(),
        function: function.into(),
    })
}

/// NVIDIA's slot holds the function in its lowest three bits, and the device above them.
fn nvidia_pci_address(info: &DeviceInfo) -> Option<PciAddress> {
    let slot = info.number(CL_DEVICE_PCI_SLOT_ID_NV)? as u32;
    let bus = info.number(CL_DEVICE_PCI_BUS_ID_NV)? as u32;
    Some(PciAddress {
        domain: 0,
        bus,
        device: slot >> 3,
        function: slot & 0b111,
    })
}
