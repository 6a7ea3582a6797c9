//! AMD: one platform name over ATI Stream, Catalyst, Adrenalin and ROCm.

use super::{
    super::version::numbers, Device, Named, PLAIN, Reading, Rules, Stack, Vendor, pattern,
    platform_has,
};

/// Run-time builds passed this long before they replaced `CAL 1.4.x` as the driver's version.
const FIRST_RUNTIME_BUILD: u64 = 100;

pub const APP: Rules = Rules {
    key: "amd",
    name: "AMD",
    vendor: Vendor::Amd,
    claims: is_amd,
    device,
    version,
    build,
    sdk,
    sdk_version,
    ..PLAIN
};

pub const ROCM: Rules = Rules {
    key: "amd-rocm",
    name: "AMD ROCm",
    claims: |stack| is_amd(stack) && stack.driver_version.contains("(HSA"),
    ..APP
};

fn is_amd(stack: &Stack) -> bool {
    platform_has(stack, "amd accelerated")
        || platform_has(stack, "ati stream")
        || runtime(stack).is_some()
}

/// Target features (`gfx906+sram-ecc`, `gfx908:sramecc+:xnack-`) come and go.
fn device(stack: &Stack) -> Device {
    match pattern!("^gfx[0-9a-f]+").find(stack.device_name.trim()) {
        Some(chip) => Device::named(chip.as_str()),
        None => (PLAIN.device)(stack),
    }
}

fn version(text: &str) -> Reading {
    let reading = Reading::dotted(text).with(|rank| {
        rank.line.clear();
        rank.era = u8::from(rank.numbers.first() >= Some(&FIRST_RUNTIME_BUILD));
    });
    if text.starts_with("CAL ") && reading.rank.is_some() {
        let label = format!("CAL {}", reading.label);
        return reading.labelled(label);
    }
    reading
}

/// Early CPU devices and early ROCm report a constant, so the run time's version stands in.
fn build(stack: &Stack) -> Option<Reading> {
    if !pattern!(r"^(1\.[01]|2\.0)( \(.*\))?$").is_match(stack.driver()) {
        return None;
    }
    Some(sdk_version(runtime(stack)?).with(|rank| rank.era = 0))
}

fn runtime(stack: &Stack) -> Option<&str> {
    let found = pattern!("(ATI-Stream|AMD-APP).*").find(&stack.platform_version)?;
    Some(found.as_str().trim())
}

fn sdk(stack: &Stack) -> Option<Named> {
    let name = runtime(stack)?;
    // Once the driver took the run time's number, the two shipped as one.
    let bundled = version(stack.driver())
        .rank
        .is_some_and(|rank| rank.era > 0);
    Some(Named {
        name: name.to_owned(),
        bundled,
    })
}

/// `ATI-Stream-v2.3 (451)`, then `AMD-APP-SDK-v2.5 (684.213)`, then `AMD-APP (923.1)`.
fn sdk_version(text: &str) -> Reading {
    if let Some(found) = pattern!(r"^AMD-APP[.a-z]* \(([0-9.]+)\)").captures(text) {
        return version(&found[1]);
    }
    let build = pattern!(r"\([0-9.]+\)")
        .find(text)
        .map(|build| numbers(build.as_str()));
    Reading::dotted(text).with(|rank| {
        if pattern!(r"^((ati|amd|stream|app|sdk)-?)*$").is_match(&rank.line) {
            rank.line.clear();
        }
        rank.build.extend(build.unwrap_or_default());
    })
}
