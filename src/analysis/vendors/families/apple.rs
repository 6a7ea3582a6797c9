//! Apple: the driver is part of macOS, and its version is the date of its build.

use chrono::NaiveDateTime;

use super::{super::version::numbers, Device, PLAIN, Reading, Rules, Stack, Vendor, pattern};

pub const APPLE: Rules = Rules {
    key: "apple",
    name: "Apple",
    vendor: Vendor::Apple,
    claims: |stack| {
        stack.platform_name.trim().eq_ignore_ascii_case("apple") || dated(stack.driver()).is_some()
    },
    device: |stack| Device::named(stack.device_name.trim().trim_end_matches(" Compute Engine")),
    version: |text| dated(text).unwrap_or_else(|| Reading::dotted(text)),
    build,
    ..PLAIN
};

/// `1.2(Jul  6 2020 11:56:19)`
fn dated(text: &str) -> Option<Reading> {
    let found = pattern!(r"\(([^()]+)\)").captures(text)?;
    let built = NaiveDateTime::parse_from_str(&found[1], "%b %e %Y %H:%M:%S").ok()?;
    Some(Reading::ranked(
        built.date().to_string(),
        "date",
        numbers(&built.to_string()),
    ))
}

/// Apple Silicon always reports `1.2 1.0`, and the CPU `1.1`. The release of macOS comes before the
/// platform's date, since an old release gets updates that are built after a newer one.
fn build(stack: &Stack) -> Option<Reading> {
    if !pattern!(r"^1\.[0-2]( 1\.0)?$").is_match(stack.driver()) {
        return None;
    }
    let built = dated(&stack.platform_version);
    let Some(release) = pattern!(r"(?i)(?:mac ?os|os ?x)[^0-9]*([0-9][0-9.]*)").captures(&stack.os)
    else {
        return built;
    };
    let date = built
        .and_then(|built| built.rank)
        .map(|rank| rank.numbers)
        .unwrap_or_default();
    let label = format!("macOS {}", &release[1]);
    Some(
        Reading::dotted(&label)
            .with(|rank| rank.build = date)
            .labelled(label),
    )
}
