//! Reads Apple's strings. The driver is part of macOS, and its version is the date of its build.

use chrono::NaiveDateTime;

use crate::{
    analysis::vendors::{
        Vendor,
        device_name::DeviceName,
        parsed_version::{ParsedVersion, numbers},
        rules::{DEFAULT_RULES, Rules},
    },
    model::Stack,
    text::pattern,
};

pub const APPLE: Rules = Rules {
    key: "apple",
    name: "Apple",
    vendor: Vendor::Apple,
    matches: is_apple,
    device_name,
    parse_version: |text| parse_build_date(text).unwrap_or_else(|| ParsedVersion::dotted(text)),
    version_from_other_strings,
    ..DEFAULT_RULES
};

fn is_apple(stack: &Stack) -> bool {
    stack.platform_name.trim().eq_ignore_ascii_case("apple")
        || parse_build_date(stack.driver()).is_some()
}

fn device_name(stack: &Stack) -> DeviceName {
    DeviceName::new(stack.device_name.trim().trim_end_matches(" Compute Engine"))
}

/// Reads a version such as `1.2(Jul  6 2020 11:56:19)`.
fn parse_build_date(text: &str) -> Option<ParsedVersion> {
    let found = pattern!(r"\((?<date>[^()]+)\)").captures(text)?;
    let built = NaiveDateTime::parse_from_str(&found["date"], "%b %e %Y %H:%M:%S").ok()?;

    let label = built.date().to_string();
    let year_to_second = numbers(&built.to_string());
    Some(ParsedVersion::ranked(label, "date", year_to_second))
}

/// Takes the release of macOS and the platform's build date where the driver reports a constant.
/// Apple Silicon always reports `1.2 1.0`, and the CPU `1.1`.
fn version_from_other_strings(stack: &Stack) -> Option<ParsedVersion> {
    let constant_version = pattern!(r"^1\.[0-2]( 1\.0)?$");
    if !constant_version.is_match(stack.driver()) {
        return None;
    }

    let build_date = parse_build_date(&stack.platform_version);
    let macos = pattern!(r"(?i)(?:mac ?os|os ?x)[^0-9]*(?<release>[0-9][0-9.]*)");
    let Some(found) = macos.captures(&stack.os) else {
        return build_date;
    };

    // The release counts before the date, because an old release gets updates that are built after
    // a newer release.
    let build = match build_date.and_then(|date| date.rank) {
        Some(rank) => rank.numbers,
        None => Vec::new(),
    };
    let label = format!("macOS {}", &found["release"]);
    let version = ParsedVersion::dotted(&label).adjust_rank(|rank| rank.build = build);
    Some(version.with_label(label))
}
