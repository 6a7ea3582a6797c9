//! Reads the strings of Arm Mali, Qualcomm Adreno and Imagination PowerVR.

use crate::{
    analysis::vendors::{
        Vendor,
        device_name::{DeviceName, tidy},
        parsed_version::{ParsedVersion, numbers},
        rules::{DEFAULT_RULES, Rules, platform_contains},
    },
    model::Stack,
    text::pattern,
};

/// Adreno drivers that name their compiler are newer than those with a version of their own.
const ADRENO_COMPILER_EPOCH: u8 = 1;

pub const MALI: Rules = Rules {
    key: "mali",
    name: "Arm Mali",
    vendor: Vendor::Arm,
    matches: |stack| platform_contains(stack, "arm platform"),
    device_name: mali_name,
    parse_version: |text| find_mali_release(text).unwrap_or_else(|| ParsedVersion::dotted(text)),
    version_from_other_strings: |stack| {
        find_mali_release(&stack.platform_version)
            .or_else(|| find_mali_release(&stack.device_version))
    },
    ..DEFAULT_RULES
};

pub const ADRENO: Rules = Rules {
    key: "adreno",
    name: "Qualcomm Adreno",
    vendor: Vendor::Qualcomm,
    matches: |stack| platform_contains(stack, "qualcomm") || platform_contains(stack, "snapdragon"),
    device_name: adreno_name,
    parse_version: parse_adreno_version,
    ..DEFAULT_RULES
};

pub const POWERVR: Rules = Rules {
    key: "powervr",
    name: "PowerVR",
    vendor: Vendor::Imagination,
    matches: |stack| platform_contains(stack, "powervr"),
    ..DEFAULT_RULES
};

/// Leaves out the number of cores and the chip's revision, which only later drivers add.
fn mali_name(stack: &Stack) -> DeviceName {
    let cores_or_revision = pattern!(r" (M[CP][0-9]+|r[0-9]+p[0-9]+)\b");
    DeviceName::new(&cores_or_revision.replace_all(&stack.device_name, ""))
}

/// Finds the release in a text such as `v1.r32p1-01eac0.<hash>`. The `r` and `g` releases are
/// counted separately.
fn find_mali_release(text: &str) -> Option<ParsedVersion> {
    let found = pattern!(r"\bv1\.(?<release>(?<series>[a-z])[0-9]+p[0-9]+)").captures(text)?;
    let release = &found["release"];
    let series = &found["series"];
    Some(ParsedVersion::ranked(release, series, numbers(release)))
}

/// Finds the model in the device's name or, for older drivers, in the device's version.
fn adreno_name(stack: &Stack) -> DeviceName {
    for text in [&stack.device_name, &stack.device_version] {
        if let Some(model) = pattern!(r"Adreno [A-Z]?[0-9]\S*").find(&tidy(text)) {
            return DeviceName::new(model.as_str());
        }
    }
    DeviceName::new(&stack.device_name)
}

/// Orders drivers by their compiler. The string may also name a commit, a date and a branch, but
/// only the compiler is always there.
fn parse_adreno_version(text: &str) -> ParsedVersion {
    let compiler = pattern!(r"Compiler (?<version>(?<prefix>[A-Z]+)[0-9.]+)");
    if let Some(found) = compiler.captures(text) {
        let version = &found["version"];
        let series = match &found["prefix"] {
            "E" => "",
            prefix => prefix,
        };
        return ParsedVersion::ranked(version, series, numbers(version))
            .with_epoch(ADRENO_COMPILER_EPOCH)
            .adjust_rank(|rank| rank.build = adreno_build_date(text));
    }

    match pattern!("QUALCOMM (?<version>[0-9][0-9.]*)").captures(text) {
        Some(found) => ParsedVersion::dotted(&found["version"]),
        None => ParsedVersion::unordered(text),
    }
}

/// Returns the year, month and day of `Date: 12/25/15`, or nothing if the text has no date.
fn adreno_build_date(text: &str) -> Vec<u64> {
    let date = pattern!("Date: (?<month>[0-9]+)/(?<day>[0-9]+)/(?<year>[0-9]+)");
    let Some(found) = date.captures(text) else {
        return Vec::new();
    };
    let parts = [&found["year"], &found["month"], &found["day"]];
    parts.into_iter().flat_map(numbers).collect()
}
