//! The run time or toolkit, which can change while the driver stays.

use super::{Family, Version};
use crate::model::Stack;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sdk {
    /// In full: `CUDA 13.0.100`.
    pub name: String,
    pub version: Version,
    /// It only ships inside the driver, so where both change, the driver is the cause.
    pub bundled: bool,
}

/// An SDK as a family's strings name it.
pub struct Named {
    pub name: String,
    pub bundled: bool,
}

impl Sdk {
    pub(super) fn of(family: Family, stack: &Stack) -> Option<Self> {
        let rules = family.rules();
        let reported = (rules.sdk)(stack);
        let given = stack
            .sdk
            .as_deref()
            .map(str::trim)
            .filter(|name| !name.is_empty());
        let Named { name, bundled } = match given {
            Some(given) if reported.as_ref().is_none_or(|sdk| sdk.name != given) => Named {
                name: given.to_owned(),
                bundled: false,
            },
            _ => reported?,
        };
        let reading = (rules.sdk_version)(&name);
        Some(Self {
            version: Version::new(family, reading),
            name,
            bundled,
        })
    }
}
