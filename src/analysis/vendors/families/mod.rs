//! Each family's habits, as a table of functions.

pub mod amd;
pub mod apple;
pub mod intel;
mod intel_models;
pub mod mesa;
pub mod mobile;
pub mod nvidia;
pub mod pocl;
pub mod portable;

use super::{Vendor, names::Device, sdk::Named, version::Reading};
use crate::{model::Stack, text::pattern};

pub struct Rules {
    pub key: &'static str,
    pub name: &'static str,
    pub vendor: Vendor,
    /// Whether the stack is of this family, given that no earlier one claims it.
    pub claims: fn(&Stack) -> bool,
    pub device: fn(&Stack) -> Device,
    /// Reads a trimmed `CL_DRIVER_VERSION`.
    pub version: fn(&str) -> Reading,
    /// The driver's version from other strings, where `CL_DRIVER_VERSION` does not name the build.
    pub build: fn(&Stack) -> Option<Reading>,
    /// The driver from which on a promised version has surely come, where releases have other numbers.
    pub promised: fn(&str) -> Option<Reading>,
    pub sdk: fn(&Stack) -> Option<Named>,
    pub sdk_version: fn(&str) -> Reading,
}

/// A driver with dotted versions, steady device names and no SDK.
const PLAIN: Rules = Rules {
    key: "other",
    name: "Other",
    vendor: Vendor::Other,
    claims: |_| false,
    device: |stack| Device::named(&stack.device_name),
    version: Reading::dotted,
    build: |_| None,
    promised: |_| None,
    sdk: |_| None,
    sdk_version: Reading::dotted,
};

/// Whether the platform's name holds this lower-case text.
fn platform_has(stack: &Stack, text: &str) -> bool {
    stack.platform_name.to_lowercase().contains(text)
}

/// The compiler that an open driver was built with, which packagers choose.
fn llvm(text: &str) -> Option<Named> {
    let found = pattern!(r"\bLLVM [0-9][0-9.]*").find(text)?;
    Some(Named {
        name: found.as_str().to_owned(),
        bundled: true,
    })
}
