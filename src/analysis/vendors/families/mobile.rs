//! Arm Mali, Qualcomm Adreno and Imagination PowerVR.

use super::{
    super::{names::tidy, version::numbers},
    Device, PLAIN, Reading, Rules, Stack, Vendor, pattern, platform_has,
};

pub const MALI: Rules = Rules {
    key: "mali",
    name: "Arm Mali",
    vendor: Vendor::Arm,
    claims: |stack| platform_has(stack, "arm platform"),
    // Later drivers add the number of cores and the chip's revision.
    device: |stack| {
        Device::named(
            &pattern!(r" (M[CP][0-9]+|r[0-9]+p[0-9]+)\b").replace_all(&stack.device_name, ""),
        )
    },
    version: |text| mali_release(text).unwrap_or_else(|| Reading::dotted(text)),
    build: |stack| {
        mali_release(&stack.platform_version).or_else(|| mali_release(&stack.device_version))
    },
    ..PLAIN
};

pub const ADRENO: Rules = Rules {
    key: "adreno",
    name: "Qualcomm Adreno",
    vendor: Vendor::Qualcomm,
    claims: |stack| platform_has(stack, "qualcomm") || platform_has(stack, "snapdragon"),
    device: adreno_device,
    version: adreno_version,
    ..PLAIN
};

pub const POWERVR: Rules = Rules {
    key: "powervr",
    name: "PowerVR",
    vendor: Vendor::Imagination,
    claims: |stack| platform_has(stack, "powervr"),
    ..PLAIN
};

/// `v1.r32p1-01eac0.<hash>`. The `r` and `g` releases are counted apart.
fn mali_release(text: &str) -> Option<Reading> {
    let found = pattern!(r"\bv1\.(([a-z])[0-9]+p[0-9]+)").captures(text)?;
    Some(Reading::ranked(&found[1], &found[2], numbers(&found[1])))
}

/// Older drivers give the model only in the device's version.
fn adreno_device(stack: &Stack) -> Device {
    let model = [&stack.device_name, &stack.device_version]
        .into_iter()
        .find_map(|text| {
            let text = tidy(text);
            pattern!(r"Adreno [A-Z]?[0-9]\S*")
                .find(&text)
                .map(|model| Device::named(model.as_str()))
        });
    model.unwrap_or_else(|| (PLAIN.device)(stack))
}

/// Of the commit, date, branch and compiler in the string, only the compiler is always there.
fn adreno_version(text: &str) -> Reading {
    let date = pattern!("Date: ([0-9]+)/([0-9]+)/([0-9]+)").captures(text);
    let date = date.map(|date| numbers(&format!("{} {} {}", &date[3], &date[1], &date[2])));
    if let Some(found) = pattern!(r"Compiler (([A-Z]+)[0-9.]+)").captures(text) {
        let line = if &found[2] == "E" { "" } else { &found[2] };
        return Reading::ranked(&found[1], line, numbers(&found[1])).with(|rank| {
            rank.era = 1;
            rank.build = date.unwrap_or_default();
        });
    }
    match pattern!("QUALCOMM ([0-9][0-9.]*)").captures(text) {
        Some(found) => Reading::dotted(&found[1]),
        None => Reading::unordered(text),
    }
}
