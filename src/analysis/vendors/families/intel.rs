//! Reads Intel's strings: those of the CPU run time, the GPU drivers, Beignet and the FPGA platforms.

use super::intel_models::model_of;
use crate::{
    analysis::vendors::{
        Vendor,
        device_name::{DeviceName, tidy},
        parsed_version::{ParsedVersion, numbers},
        rules::{DEFAULT_RULES, Rules, platform_contains},
    },
    model::{DeviceKind, Stack},
    text::pattern,
};

/// The Linux GPU driver began with versions such as `16.4.4.47109`. Next came `r5.0.63503`.
const GPU_R_EPOCH: u8 = 1;
/// Since then it gives the year, the week and the build, as in `24.05.028454`.
const GPU_YEAR_WEEK_EPOCH: u8 = 2;
/// The CPU run time began to count its builds anew in 2014: `1.2.0.76921` is older than `1.2.0.43`.
const CPU_SINCE_2014_EPOCH: u8 = 1;

/// A PCI id begins with this if the device is Intel's.
const PCI_VENDOR_PREFIX: &str = "8086:";
/// These are the keys of names that the driver gives to many different GPUs.
const GENERIC_GPU_KEYS: [&str; 2] = ["graphics", "gen9-hd-graphics-neo"];

pub const BEIGNET: Rules = Rules {
    key: "beignet",
    name: "Beignet",
    vendor: Vendor::Intel,
    matches: |stack| platform_contains(stack, "intel gen ocl"),
    ..DEFAULT_RULES
};

pub const FPGA: Rules = Rules {
    key: "intel-fpga",
    name: "Intel FPGA",
    matches: |stack| platform_contains(stack, "intel") && platform_contains(stack, "fpga"),
    ..CPU
};

pub const GPU: Rules = Rules {
    key: "intel-gpu",
    name: "Intel GPU",
    vendor: Vendor::Intel,
    matches: |stack| platform_contains(stack, "intel") && is_gpu(stack),
    device_name: gpu_name,
    parse_version: parse_gpu_version,
    ..DEFAULT_RULES
};

pub const CPU: Rules = Rules {
    key: "intel-cpu",
    name: "Intel CPU",
    vendor: Vendor::Intel,
    matches: |stack| platform_contains(stack, "intel"),
    parse_version: parse_cpu_version,
    first_driver_with_release: first_cpu_driver_with_release,
    release_name: cpu_release_name,
    ..DEFAULT_RULES
};

/// Tells a GPU from a CPU. Older drivers put both under one platform, and the name of a CPU can end
/// in "with Radeon Graphics".
fn is_gpu(stack: &Stack) -> bool {
    let gpu_name = pattern!(r"^Intel .*\b(Graphics|GPU|Iris|Arc)\b");
    platform_contains(stack, "graphics")
        || stack.device_kind == Some(DeviceKind::Gpu)
        || stack.device_version.contains("NEO")
        || gpu_name.is_match(&tidy(&stack.device_name))
}

/// Names a GPU by its PCI id where it can. A single GPU has been called `Graphics [0xa780]`,
/// `UHD Graphics 770 [0xa780]` and `UHD Graphics 770`.
fn gpu_name(stack: &Stack) -> DeviceName {
    let reported = DeviceName::new(&stack.device_name);
    let Some(id) = identifying_pci_id(stack, &reported) else {
        return reported;
    };
    if let Some(model) = model_of(id) {
        return DeviceName::new(&format!("Intel {model}"));
    }

    let key = format!("{id:04x}");
    let shown = if reported.shown.contains('[') {
        reported.shown
    } else {
        format!("{} [0x{key}]", reported.shown)
    };
    DeviceName { key, shown }
}

/// Returns the PCI id in the GPU's name, or else the stack's own if the name is a generic one.
fn identifying_pci_id(stack: &Stack, reported: &DeviceName) -> Option<u16> {
    let id_in_name = pattern!(r"\[0x(?<id>[0-9a-fA-F]{4})\]");
    if let Some(found) = id_in_name.captures(&stack.device_name) {
        return u16::from_str_radix(&found["id"], 16).ok();
    }

    if !GENERIC_GPU_KEYS.contains(&reported.key.as_str()) {
        return None;
    }
    let id = stack.pci_id.as_deref()?.strip_prefix(PCI_VENDOR_PREFIX)?;
    u16::from_str_radix(id, 16).ok()
}

fn parse_gpu_version(text: &str) -> ParsedVersion {
    if let Some(release) = text.strip_prefix('r') {
        return ParsedVersion::dotted(release)
            .with_epoch(GPU_R_EPOCH)
            .with_label(text);
    }
    match numbers(text)[..] {
        // On Windows the first two fields name the driver model, which depends on the OS.
        [_, _, major @ 10..=999, build] => {
            ParsedVersion::ranked(text, "windows", vec![major, build])
        }
        // A build from source reports this if it was given no number.
        [1, 0, 0] => ParsedVersion::unordered(text),
        [year, ..] if year >= 17 => ParsedVersion::dotted(text).with_epoch(GPU_YEAR_WEEK_EPOCH),
        _ => ParsedVersion::dotted(text),
    }
}

fn parse_cpu_version(text: &str) -> ParsedVersion {
    let version = ParsedVersion::dotted(text);
    match numbers(text)[..] {
        // These versions are from before 2014.
        [1, 0 | 1, ..] | [1, 2] | [1, 2, 0, (50_000..)] => version,
        [year @ (2000..), compiler, month, ..] => version
            .with_epoch(CPU_SINCE_2014_EPOCH)
            .with_label(format!("{year}.{compiler}.{month}")),
        _ => version.with_epoch(CPU_SINCE_2014_EPOCH),
    }
}

/// No rule leads from a driver's version to its release, so these are the ones that were seen.
fn cpu_release_name(driver: &str) -> Option<&'static str> {
    match driver {
        "2021.13.11" => Some("2022.0"),
        "2022.14.7" => Some("2022.2"),
        "2023.15.3" => Some("2023.1"),
        "2023.16.6" => Some("2023.2"),
        "2024.18.6" => Some("2024.2.0"),
        "2024.18.7" => Some("2024.2"),
        "2025.19.3" => Some("2025.1"),
        "2025.20.6" => Some("2025.2"),
        "2026.20.1" => Some("2025.3"),
        "2026.22.10" => Some("2026.2"),
        _ => None,
    }
}

/// Maps a release to the first driver of the next year. The driver of release 2025.2 calls itself
/// 2025.20.6, so no driver of the same year is sure to include a release.
fn first_cpu_driver_with_release(text: &str) -> Option<ParsedVersion> {
    let [year @ 2000..=9999, 0..10, ..] = numbers(text)[..] else {
        return None;
    };
    Some(parse_cpu_version(&format!("{}.0.0", year + 1)))
}
