//! PoCL: a CPU's name follows those of PoCL's back end and of LLVM's target, which both change.

use super::{Device, PLAIN, Rules, Stack, Vendor, llvm, pattern, platform_has};

pub const POCL: Rules = Rules {
    key: "pocl",
    name: "PoCL",
    vendor: Vendor::Pocl,
    claims: |stack| {
        platform_has(stack, "portable computing language") || platform_has(stack, "pocl")
    },
    device,
    sdk: |stack| llvm(&stack.platform_version),
    ..PLAIN
};

fn device(stack: &Stack) -> Device {
    let back_end = pattern!("(?s)^(basic|cpu-minimal|cpu-tbb|tbb|pthread|cpu)-(.+)");
    let Some(found) = back_end.captures(stack.device_name.trim()) else {
        return (PLAIN.device)(stack);
    };
    // On Arm boards there may be only the target: `cortex-a55`.
    let target = pattern!("^(?:[a-z0-9_()]*-)+([A-Z]|[0-9]+th )");
    let device = Device::named(&target.replace(&found[2], "$1"));
    match &found[1] {
        "basic" | "cpu-minimal" => device.with_detail("one thread"),
        "tbb" | "cpu-tbb" => device.with_detail("TBB"),
        _ => device,
    }
}
