//! Intel: the CPU run time, the GPU drivers for Linux and Windows, Beignet and the FPGA platforms.

use super::{
    super::{names::tidy, version::numbers},
    Device, PLAIN, Reading, Rules, Stack, Vendor,
    intel_models::model_of,
    pattern, platform_has,
};
use crate::model::DeviceKind;

pub const BEIGNET: Rules = Rules {
    key: "beignet",
    name: "Beignet",
    vendor: Vendor::Intel,
    claims: |stack| platform_has(stack, "intel gen ocl"),
    ..PLAIN
};

pub const FPGA: Rules = Rules {
    key: "intel-fpga",
    name: "Intel FPGA",
    claims: |stack| platform_has(stack, "intel") && platform_has(stack, "fpga"),
    ..CPU
};

pub const GPU: Rules = Rules {
    key: "intel-gpu",
    name: "Intel GPU",
    vendor: Vendor::Intel,
    claims: |stack| platform_has(stack, "intel") && is_gpu(stack),
    device: gpu_device,
    version: gpu_version,
    ..PLAIN
};

pub const CPU: Rules = Rules {
    key: "intel-cpu",
    name: "Intel CPU",
    vendor: Vendor::Intel,
    claims: |stack| platform_has(stack, "intel"),
    version: cpu_version,
    // Release 2025.2 calls itself 2025.20.6, so of a release only the next year's driver is surely later.
    promised: |text| match numbers(text)[..] {
        [year @ 2000..=9999, 0..10, ..] => Some(cpu_version(&format!("{}.0.0", year + 1))),
        _ => None,
    },
    ..PLAIN
};

/// Older drivers put both devices under one platform, and a CPU can be "with Radeon Graphics".
fn is_gpu(stack: &Stack) -> bool {
    platform_has(stack, "graphics")
        || stack.device_kind == Some(DeviceKind::Gpu)
        || stack.device_version.contains("NEO")
        || pattern!(r"^Intel .*\b(Graphics|GPU|Iris|Arc)\b").is_match(&tidy(&stack.device_name))
}

/// One GPU has been `Graphics [0xa780]`, `UHD Graphics 770 [0xa780]` and `UHD Graphics 770`.
fn gpu_device(stack: &Stack) -> Device {
    let named = Device::named(&stack.device_name);
    let id = match pattern!(r"\[0x([0-9a-fA-F]{4})\]").captures(&stack.device_name) {
        Some(found) => Some(found.extract::<1>().1[0]),
        None if ["graphics", "gen9-hd-graphics-neo"].contains(&named.key.as_str()) => stack
            .pci_id
            .as_deref()
            .and_then(|id| id.strip_prefix("8086:")),
        None => None,
    };
    let Some(id) = id.and_then(|id| u16::from_str_radix(id, 16).ok()) else {
        return named;
    };
    match model_of(id) {
        Some(model) => Device::named(&format!("Intel {model}")),
        None if named.name.contains('[') => Device {
            key: format!("{id:04x}"),
            ..named
        },
        None => Device {
            key: format!("{id:04x}"),
            name: format!("{} [0x{id:04x}]", named.name),
        },
    }
}

fn gpu_version(text: &str) -> Reading {
    // Linux had `16.4.4.47109`, then `r5.0.63503`, then year, week and build: `24.05.028454`.
    if let Some(release) = text.strip_prefix('r') {
        return Reading::dotted(release)
            .with(|rank| rank.era = 1)
            .labelled(text);
    }
    match numbers(text)[..] {
        // On Windows the first two fields name the driver model, which depends on the OS.
        [_, _, series @ 10..=999, build] => Reading::ranked(text, "windows", vec![series, build]),
        // A build from source that was given no number.
        [1, 0, 0] => Reading::unordered(text),
        [(17..), ..] => Reading::dotted(text).with(|rank| rank.era = 2),
        _ => Reading::dotted(text),
    }
}

fn cpu_version(text: &str) -> Reading {
    let reading = Reading::dotted(text);
    match numbers(text)[..] {
        // The build count began anew in 2014: `1.2.0.76921` is older than `1.2.0.43`.
        [1, 0 | 1, ..] | [1, 2] | [1, 2, 0, (50_000..)] => reading,
        [year @ (2000..), compiler, month, ..] => reading
            .with(|rank| rank.era = 1)
            .labelled(format!("{year}.{compiler}.{month}")),
        _ => reading.with(|rank| rank.era = 1),
    }
}
