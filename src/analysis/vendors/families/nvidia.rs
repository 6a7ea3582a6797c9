//! Reads NVIDIA's strings. The platform's version names the CUDA release inside the driver.

use crate::{
    analysis::vendors::{
        Vendor,
        device_name::DeviceName,
        rules::{DEFAULT_RULES, Rules, SdkName, platform_contains},
    },
    model::Stack,
    text::pattern,
};

/// This is the key of the name that the driver gives to any GPU that is newer than itself.
const UNKNOWN_GPU_KEY: &str = "graphics-device";

pub const NVIDIA: Rules = Rules {
    key: "nvidia",
    name: "NVIDIA",
    vendor: Vendor::Nvidia,
    matches: |stack| platform_contains(stack, "nvidia"),
    device_name,
    reported_sdk,
    ..DEFAULT_RULES
};

fn device_name(stack: &Stack) -> DeviceName {
    let device = DeviceName::new(&stack.device_name);
    match &stack.pci_id {
        Some(pci_id) if device.key == UNKNOWN_GPU_KEY => device.with_detail(pci_id),
        _ => device,
    }
}

fn reported_sdk(stack: &Stack) -> Option<SdkName> {
    let cuda = pattern!(r"CUDA [0-9]\S*").find(&stack.platform_version)?;
    Some(SdkName::bundled(cuda.as_str()))
}
