//! Reads the strings of layers, of simulators, and of every platform that is not known.

use crate::{
    analysis::vendors::{
        Vendor,
        device_name::{DeviceName, slug, tidy},
        rules::{DEFAULT_RULES, Rules, platform_contains},
    },
    model::Stack,
};

pub const OPENCL_ON_12: Rules = Rules {
    key: "openclon12",
    name: "OpenCLOn12",
    vendor: Vendor::Microsoft,
    matches: |stack| platform_contains(stack, "openclon12"),
    ..DEFAULT_RULES
};

pub const OCLGRIND: Rules = Rules {
    key: "oclgrind",
    name: "Oclgrind",
    vendor: Vendor::Oclgrind,
    matches: |stack| platform_contains(stack, "oclgrind"),
    ..DEFAULT_RULES
};

pub const OTHER: Rules = Rules {
    device_name: name_with_platform_in_key,
    ..DEFAULT_RULES
};

/// Puts the platform into the key, since two unknown platforms are two drivers even on one GPU.
fn name_with_platform_in_key(stack: &Stack) -> DeviceName {
    let platform = slug(&tidy(&stack.platform_name));
    let device = DeviceName::new(&stack.device_name);
    DeviceName {
        key: format!("{platform}/{}", device.key),
        ..device
    }
}
