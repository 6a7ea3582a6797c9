//! Reads AMD's strings. One platform name covers Catalyst, Adrenalin and ROCm, after ATI Stream.

use crate::{
    analysis::vendors::{
        Vendor,
        device_name::DeviceName,
        parsed_version::{ParsedVersion, numbers},
        rules::{DEFAULT_RULES, Rules, SdkName, platform_contains},
    },
    model::Stack,
    text::pattern,
};

/// At first a driver had a version of its own, such as `CAL 1.4.900`.
const OWN_VERSION_EPOCH: u8 = 0;
/// Later it took the build number of the run time, such as `1214.3`.
const RUNTIME_BUILD_EPOCH: u8 = 1;
/// The run time's builds passed this number long before drivers took them as their version.
const FIRST_RUNTIME_BUILD: u64 = 100;

pub const APP: Rules = Rules {
    key: "amd",
    name: "AMD",
    vendor: Vendor::Amd,
    matches: is_amd,
    device_name,
    parse_version,
    version_from_other_strings,
    reported_sdk,
    parse_sdk_version,
    ..DEFAULT_RULES
};

pub const ROCM: Rules = Rules {
    key: "amd-rocm",
    name: "AMD ROCm",
    matches: |stack| is_amd(stack) && stack.driver_version.contains("(HSA"),
    ..APP
};

fn is_amd(stack: &Stack) -> bool {
    platform_contains(stack, "amd accelerated")
        || platform_contains(stack, "ati stream")
        || runtime_name(stack).is_some()
}

/// Leaves out target features, which come and go: `gfx906+sram-ecc`, `gfx908:sramecc+:xnack-`.
fn device_name(stack: &Stack) -> DeviceName {
    match pattern!("^gfx[0-9a-f]+").find(stack.device_name.trim()) {
        Some(chip) => DeviceName::new(chip.as_str()),
        None => DeviceName::new(&stack.device_name),
    }
}

fn parse_version(text: &str) -> ParsedVersion {
    let mut version = ParsedVersion::dotted(text);
    let Some(rank) = &mut version.rank else {
        return version;
    };

    // All drivers are of one series, whether or not their version begins with `CAL`.
    rank.series.clear();
    rank.epoch = match rank.numbers.first() {
        Some(FIRST_RUNTIME_BUILD..) => RUNTIME_BUILD_EPOCH,
        _ => OWN_VERSION_EPOCH,
    };
    if text.starts_with("CAL ") {
        version.label.insert_str(0, "CAL ");
    }
    version
}

/// Takes the run time's version where the driver reports a constant, as early CPU devices and early
/// ROCm do.
fn version_from_other_strings(stack: &Stack) -> Option<ParsedVersion> {
    let constant_version = pattern!(r"^(1\.[01]|2\.0)( \(.*\))?$");
    if !constant_version.is_match(stack.driver()) {
        return None;
    }
    let runtime_version = parse_sdk_version(runtime_name(stack)?);
    Some(runtime_version.with_epoch(OWN_VERSION_EPOCH))
}

fn runtime_name(stack: &Stack) -> Option<&str> {
    let found = pattern!("(ATI-Stream|AMD-APP).*").find(&stack.platform_version)?;
    Some(found.as_str().trim())
}

fn reported_sdk(stack: &Stack) -> Option<SdkName> {
    let name = runtime_name(stack)?.to_owned();

    // Once the driver took the run time's number, the two shipped as one.
    let driver_rank = parse_version(stack.driver()).rank;
    let bundled = driver_rank.is_some_and(|rank| rank.epoch == RUNTIME_BUILD_EPOCH);
    Some(SdkName { name, bundled })
}

/// Reads the three forms that followed each other: `ATI-Stream-v2.3 (451)`, then
/// `AMD-APP-SDK-v2.5 (684.213)`, then `AMD-APP (923.1)`.
fn parse_sdk_version(text: &str) -> ParsedVersion {
    if let Some(found) = pattern!(r"^AMD-APP[.a-z]* \((?<build>[0-9.]+)\)").captures(text) {
        return parse_version(&found["build"]);
    }

    ParsedVersion::dotted(text).adjust_rank(|rank| {
        // The SDK is of one series under all its names.
        if pattern!(r"^((ati|amd|stream|app|sdk)-?)*$").is_match(&rank.series) {
            rank.series.clear();
        }
        if let Some(build) = pattern!(r"\([0-9.]+\)").find(text) {
            rank.build.extend(numbers(build.as_str()));
        }
    })
}
