//! Layers, simulators, and every platform that is not known.

use super::{
    super::names::{slug, tidy},
    Device, PLAIN, Rules, Vendor, platform_has,
};

pub const OPENCL_ON_12: Rules = Rules {
    key: "openclon12",
    name: "OpenCLOn12",
    vendor: Vendor::Microsoft,
    claims: |stack| platform_has(stack, "openclon12"),
    ..PLAIN
};

pub const OCLGRIND: Rules = Rules {
    key: "oclgrind",
    name: "Oclgrind",
    vendor: Vendor::Oclgrind,
    claims: |stack| platform_has(stack, "oclgrind"),
    ..PLAIN
};

/// Two unknown platforms are two drivers, even on one GPU.
pub const OTHER: Rules = Rules {
    device: |stack| {
        let device = (PLAIN.device)(stack);
        Device {
            key: format!("{}/{}", slug(&tidy(&stack.platform_name)), device.key),
            ..device
        }
    },
    ..PLAIN
};
