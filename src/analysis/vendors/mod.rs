//! Reads a stack's raw strings the way its vendor means them. `docs/regressions.md` has the rules.
//!
//! To add a vendor, start at `family.rs`.

mod families;
mod family;
mod names;
mod sdk;
#[cfg(test)]
mod tests;
mod version;

pub use family::{Family, Vendor};
pub use sdk::Sdk;
pub use version::{Version, numbers};

use crate::{model::Stack, text::pattern};

/// What a stack's strings say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub family: Family,
    /// The same for one model under one family, whatever a driver version calls it.
    pub device_key: String,
    pub device_name: String,
    /// Also reads the platform version or the OS, where the driver string does not name the build.
    pub driver: Version,
    pub sdk: Option<Sdk>,
    /// `linux`, `windows`, `macos`, `android` or `freebsd`, unless the stack names its own.
    pub os_family: String,
}

pub fn identify(stack: &Stack) -> Identity {
    let family = Family::of(stack);
    let rules = family.rules();
    let device = (rules.device)(stack);
    let driver = (rules.build)(stack).unwrap_or_else(|| (rules.version)(stack.driver()));
    Identity {
        family,
        device_key: format!("{}/{}", rules.key, device.key),
        device_name: device.name,
        driver: Version::new(family, driver),
        sdk: Sdk::of(family, stack),
        os_family: os_family(stack),
    }
}

fn os_family(stack: &Stack) -> String {
    let given = stack
        .os_family
        .as_deref()
        .map(str::trim)
        .filter(|name| !name.is_empty());
    if let Some(given) = given {
        return given.to_lowercase();
    }
    let os = stack.os.to_lowercase();
    // Distributions are too many to list, so Linux is what remains.
    let family = [
        (pattern!(r"linux|ubuntu|debian|\bwsl"), "linux"),
        (pattern!(r"\bwin(dows|\d|\b)|\bvista\b"), "windows"),
        (pattern!(r"\bmac ?os|\bos ?x\b|\bdarwin"), "macos"),
        (pattern!("android"), "android"),
        (pattern!("freebsd"), "freebsd"),
    ]
    .into_iter()
    .find(|(pattern, _)| pattern.is_match(&os));
    family.map_or("linux", |(_, family)| family).to_owned()
}
