//! Reads a stack's raw strings the way its vendor means them.
//!
//! "Versions and devices" in `docs/regressions.md` has the rules. To add a vendor, start at
//! `family.rs`.

mod device_name;
mod families;
mod family;
mod parsed_version;
mod rules;
mod sdk;
#[cfg(test)]
mod tests;
mod vendor;
mod version;

pub use family::Family;
pub use parsed_version::numbers;
pub use sdk::Sdk;
pub use vendor::Vendor;
pub use version::Version;

use crate::{model::Stack, text::pattern};

/// What the raw strings of a stack say about its driver, device, SDK and OS.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParsedStack {
    pub family: Family,
    /// The key is the same for one model under one family, whatever a driver version calls it.
    pub device_key: String,
    pub device_name: String,
    /// The version comes from the platform or the OS where the driver's string does not name the
    /// build.
    pub driver: Version,
    pub sdk: Option<Sdk>,
    /// This is `linux`, `windows`, `macos`, `android` or `freebsd`, unless the stack names its own.
    pub os_family: String,
}

pub fn parse_stack(stack: &Stack) -> ParsedStack {
    let family = Family::of(stack);
    let rules = family.rules();
    let device = (rules.device_name)(stack);
    let version = (rules.version_from_other_strings)(stack)
        .unwrap_or_else(|| (rules.parse_version)(stack.driver()));

    ParsedStack {
        family,
        device_key: format!("{}/{}", rules.key, device.key),
        device_name: device.shown,
        driver: Version::new(family, version),
        sdk: Sdk::of(family, stack),
        os_family: os_family(stack),
    }
}

fn os_family(stack: &Stack) -> String {
    let given = stack.os_family.as_deref().unwrap_or_default().trim();
    if !given.is_empty() {
        return given.to_lowercase();
    }

    // Linux is tried first, because the name of a system under WSL mentions Windows too.
    let families = [
        (pattern!(r"linux|ubuntu|debian|\bwsl"), "linux"),
        (pattern!(r"\bwin(dows|\d|\b)|\bvista\b"), "windows"),
        (pattern!(r"\bmac ?os|\bos ?x\b|\bdarwin"), "macos"),
        (pattern!("android"), "android"),
        (pattern!("freebsd"), "freebsd"),
    ];
    let os = stack.os.to_lowercase();
    for (names, family) in families {
        if names.is_match(&os) {
            return family.to_owned();
        }
    }

    // Distributions are too many to list, so any other system is taken for Linux.
    "linux".to_owned()
}
