//! Reads PoCL's strings.

use crate::{
    analysis::vendors::{
        Vendor,
        device_name::DeviceName,
        rules::{DEFAULT_RULES, Rules, SdkName, platform_contains},
    },
    model::Stack,
    text::pattern,
};

pub const POCL: Rules = Rules {
    key: "pocl",
    name: "PoCL",
    vendor: Vendor::Pocl,
    matches: is_pocl,
    device_name,
    reported_sdk: |stack| SdkName::find_llvm(&stack.platform_version),
    ..DEFAULT_RULES
};

fn is_pocl(stack: &Stack) -> bool {
    platform_contains(stack, "portable computing language") || platform_contains(stack, "pocl")
}

/// Keeps the model of a name such as `pthread-haswell-AMD EPYC`. Before the model stand PoCL's back
/// end and LLVM's target, whose names both change between versions.
fn device_name(stack: &Stack) -> DeviceName {
    let cpu_name =
        pattern!("(?s)^(?<back_end>basic|cpu-minimal|cpu-tbb|tbb|pthread|cpu)-(?<rest>.+)");
    let Some(found) = cpu_name.captures(stack.device_name.trim()) else {
        return DeviceName::new(&stack.device_name);
    };

    // The target stays if no model follows it, as with `cortex-a55` on Arm boards.
    let target_before_model = pattern!("^(?:[a-z0-9_()]*-)+(?<model_start>[A-Z]|[0-9]+th )");
    let model = target_before_model.replace(&found["rest"], "$model_start");

    let device = DeviceName::new(&model);
    match &found["back_end"] {
        "basic" | "cpu-minimal" => device.with_detail("one thread"),
        "tbb" | "cpu-tbb" => device.with_detail("TBB"),
        _ => device,
    }
}
