//! Mesa: Clover and rusticl, whose device names list the versions of LLVM, DRM and the kernel.

use super::{super::names::tidy, Device, PLAIN, Rules, Stack, Vendor, llvm, pattern, platform_has};

/// Chips that Mesa named before their launch, and renamed after it.
const RENAMED: &[(&str, &str)] = &[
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
    claims: |stack| platform_has(stack, "clover"),
    device,
    sdk: |stack| llvm(&stack.device_name),
    ..PLAIN
};

pub const RUSTICL: Rules = Rules {
    key: "rusticl",
    name: "Mesa rusticl",
    claims: |stack| platform_has(stack, "rusticl"),
    ..CLOVER
};

/// Keeps the model and the chip: one marketing name can cover several chips, and the reverse.
fn device(stack: &Stack) -> Device {
    let name = tidy(&stack.device_name);
    let name = pattern!(r"^Mesa (DRI )?| Vulkan [0-9.]+").replace_all(&name, "");
    let Some((model, details)) = name.split_once('(') else {
        return Device::named(&name);
    };
    let software = pattern!(r"^$|^(LLVM|DRM) |^[0-9]+\.[0-9]|^(radeonsi|ACO)$");
    let details = details.split([',', '/', '(', ')']).map(str::trim);
    details.filter(|detail| !software.is_match(detail)).fold(
        Device::named(model),
        |device, chip| {
            let chip = chip.trim_start_matches("AMD ");
            let renamed = RENAMED
                .iter()
                .find(|(old, _)| old.eq_ignore_ascii_case(chip));
            device.with_detail(renamed.map_or(chip, |(_, new)| new))
        },
    )
}
