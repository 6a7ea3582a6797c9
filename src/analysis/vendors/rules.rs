//! Defines what a driver family has to say about its strings, and what most families share.

use super::{device_name::DeviceName, parsed_version::ParsedVersion, vendor::Vendor};
use crate::{model::Stack, text::pattern};

/// How the strings of one driver family are read. Each file under `families/` fills this in.
pub struct Rules {
    /// The key names the family in URLs, JSON and the store, so it never changes.
    pub key: &'static str,
    pub name: &'static str,
    pub vendor: Vendor,
    /// Returns whether the stack is of this family, given that no earlier family matches it.
    pub matches: fn(&Stack) -> bool,
    /// Names the device in a way that stays the same from one driver version to the next.
    pub device_name: fn(&Stack) -> DeviceName,
    /// Reads a trimmed `CL_DRIVER_VERSION`.
    pub parse_version: fn(&str) -> ParsedVersion,
    /// Finds the driver's version elsewhere, if `CL_DRIVER_VERSION` does not name the build.
    pub version_from_other_strings: fn(&Stack) -> Option<ParsedVersion>,
    /// Returns the first driver that surely includes a promised release, if the vendor numbers its
    /// releases and its drivers differently.
    pub first_driver_with_release: fn(&str) -> Option<ParsedVersion>,
    /// Takes the label of a driver's version, and returns the name of its release if that is known.
    pub release_name: fn(&str) -> Option<&'static str>,
    pub reported_sdk: fn(&Stack) -> Option<SdkName>,
    /// Reads the version in the name of an SDK.
    pub parse_sdk_version: fn(&str) -> ParsedVersion,
}

/// These rules fit a driver with dotted versions, steady device names and no SDK.
pub const DEFAULT_RULES: Rules = Rules {
    key: "other",
    name: "Other",
    vendor: Vendor::Other,
    matches: |_| false,
    device_name: |stack| DeviceName::new(&stack.device_name),
    parse_version: ParsedVersion::dotted,
    version_from_other_strings: |_| None,
    first_driver_with_release: |_| None,
    release_name: |_| None,
    reported_sdk: |_| None,
    parse_sdk_version: ParsedVersion::dotted,
};

/// An SDK whose version has not been read yet.
pub struct SdkName {
    pub name: String,
    /// The SDK only ships inside the driver.
    pub bundled: bool,
}

impl SdkName {
    pub fn bundled(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            bundled: true,
        }
    }

    /// Finds the LLVM that an open driver was built with. It counts as the driver's SDK, because
    /// packagers choose it.
    pub fn find_llvm(text: &str) -> Option<Self> {
        let llvm = pattern!(r"\bLLVM [0-9][0-9.]*").find(text)?;
        Some(Self::bundled(llvm.as_str()))
    }
}

/// Returns whether the platform's name contains the text, which must be in lower case.
pub fn platform_contains(stack: &Stack, text: &str) -> bool {
    stack.platform_name.to_lowercase().contains(text)
}
