//! Finds the SDK of a stack: the run time or toolkit that can change while the driver stays.

use super::{family::Family, rules::SdkName, version::Version};
use crate::model::Stack;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sdk {
    /// The name includes the version, as in `CUDA 13.0.100`.
    pub name: String,
    pub version: Version,
    /// The SDK only ships inside the driver. Where both change, the driver is the cause.
    pub bundled: bool,
}

impl Sdk {
    pub(super) fn of(family: Family, stack: &Stack) -> Option<Self> {
        let SdkName { name, bundled } = sdk_name(family, stack)?;
        let version = (family.rules().parse_sdk_version)(&name);
        Some(Self {
            name,
            version: Version::new(family, version),
            bundled,
        })
    }
}

/// Returns the SDK that the driver reports, unless the user has named another.
fn sdk_name(family: Family, stack: &Stack) -> Option<SdkName> {
    let reported = (family.rules().reported_sdk)(stack);
    let given = stack.sdk.as_deref().unwrap_or_default().trim();

    let is_the_reported_one = reported.as_ref().is_some_and(|sdk| sdk.name == given);
    if given.is_empty() || is_the_reported_one {
        return reported;
    }
    Some(SdkName {
        name: given.to_owned(),
        bundled: false,
    })
}
