//! Reads the strings of Clover and rusticl, whose device names list versions of other software.

use crate::{
    analysis::vendors::{
        Vendor,
        device_name::{DeviceName, tidy},
        rules::{DEFAULT_RULES, Rules, SdkName, platform_contains},
    },
    model::Stack,
    text::pattern,
};

/// Each entry is the name that Mesa gave a chip before its launch, and the name that it has now.
const RENAMED_CHIPS: &[(&str, &str)] = &[
    ("sienna_cichlid", "navi21"),
    ("navy_flounder", "navi22"),
    ("dimgrey_cavefish", "navi23"),
    ("beige_goby", "navi24"),
    ("yellow_carp", "rembrandt"),
    ("gfx1036", "raphael_mendocino"),
    ("gfx1100", "navi31"),
    ("gfx1101", "navi32"),
    ("gfx1102", "navi33"),
    ("gfx1103_r1", "phoenix"),
    ("gfx1103_r2", "phoenix2"),
];

pub const CLOVER: Rules = Rules {
    key: "clover",
    name: "Mesa Clover",
    vendor: Vendor::Mesa,
    matches: |stack| platform_contains(stack, "clover"),
    device_name,
    reported_sdk: |stack| SdkName::find_llvm(&stack.device_name),
    ..DEFAULT_RULES
};

pub const RUSTICL: Rules = Rules {
    key: "rusticl",
    name: "Mesa rusticl",
    matches: |stack| platform_contains(stack, "rusticl"),
    ..CLOVER
};

/// Keeps the model and the chip of a name such as
/// `AMD Radeon Graphics (radeonsi, renoir, LLVM 18.1.8, DRM 3.54, 6.6.62)`.
///
/// It takes both, because one marketing name can cover several chips, and the reverse.
fn device_name(stack: &Stack) -> DeviceName {
    let name = tidy(&stack.device_name);
    let name = pattern!(r"^Mesa (DRI )?| Vulkan [0-9.]+").replace_all(&name, "");
    let Some((model, details)) = name.split_once('(') else {
        return DeviceName::new(&name);
    };

    let mut device = DeviceName::new(model);
    for detail in details.split([',', '/', '(', ')']).map(str::trim) {
        if !detail.is_empty() && !names_software(detail) {
            device = device.with_detail(current_chip_name(detail));
        }
    }
    device
}

/// Returns whether the detail is a version of LLVM, DRM or the kernel, or names a part of Mesa.
fn names_software(detail: &str) -> bool {
    pattern!(r"^(LLVM|DRM) |^[0-9]+\.[0-9]|^(radeonsi|ACO)$").is_match(detail)
}

fn current_chip_name(reported: &str) -> &str {
    let chip = reported.trim_start_matches("AMD ");
    for (old_name, new_name) in RENAMED_CHIPS {
        if old_name.eq_ignore_ascii_case(chip) {
            return new_name;
        }
    }
    chip
}
