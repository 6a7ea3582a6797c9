//! NVIDIA: `580.178.04`, with the driver's own CUDA release in the platform version.

use super::{Device, Named, PLAIN, Rules, Stack, Vendor, pattern, platform_has};

pub const NVIDIA: Rules = Rules {
    key: "nvidia",
    name: "NVIDIA",
    vendor: Vendor::Nvidia,
    claims: |stack| platform_has(stack, "nvidia"),
    device,
    sdk: |stack| {
        let found = pattern!(r"CUDA [0-9]\S*").find(&stack.platform_version)?;
        Some(Named {
            name: found.as_str().to_owned(),
            bundled: true,
        })
    },
    ..PLAIN
};

fn device(stack: &Stack) -> Device {
    let device = Device::named(&stack.device_name);
    match &stack.pci_id {
        // The driver's name for any GPU that is newer than itself.
        Some(id) if device.key == "graphics-device" => device.with_detail(id),
        _ => device,
    }
}
