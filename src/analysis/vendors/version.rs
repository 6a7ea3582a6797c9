//! Compares and shows the versions of drivers and SDKs.

use std::{cmp::Ordering, fmt};

use super::{
    family::Family,
    parsed_version::{ParsedVersion, numbers},
};

/// A longer label is cut, since it would not fit the head of a column.
const MAX_LABEL_CHARS: usize = 24;

/// A version of a driver or an SDK, as its family reads it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    family: Family,
    parsed: ParsedVersion,
}

impl Version {
    pub(super) fn new(family: Family, parsed: ParsedVersion) -> Self {
        Self { family, parsed }
    }

    /// Reads a `CL_DRIVER_VERSION`.
    pub fn parse(family: Family, text: &str) -> Self {
        let parsed = (family.rules().parse_version)(text.trim());
        Self::new(family, parsed)
    }

    /// Returns the vendor's name for the release, if that differs from the driver's version.
    pub fn release_name(&self) -> Option<&'static str> {
        (self.family.rules().release_name)(&self.parsed.label)
    }

    /// Says how this driver stands to a release that its vendor has named. In doubt it is older.
    pub fn compare_with_release(&self, text: &str) -> Option<Ordering> {
        let Some(first_driver) = (self.family.rules().first_driver_with_release)(text) else {
            return self.compare(&Self::parse(self.family, text));
        };
        match self.release_name() {
            Some(own_release) => Some(numbers(own_release).cmp(&numbers(text))),
            None => self.compare(&Self::new(self.family, first_driver)),
        }
    }

    /// Returns the order of release, or `None` if the texts do not tell it. Two builds of one
    /// release, such as `6.0` and `6.0+debian`, are equal.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        if self.family != other.family {
            return None;
        }
        match (&self.parsed.rank, &other.parsed.rank) {
            (Some(ours), Some(theirs)) if ours.series == theirs.series => Some(ours.cmp(theirs)),
            _ if self == other => Some(Ordering::Equal),
            _ => None,
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = &self.parsed.label;
        if label.is_empty() {
            return f.pad("unknown");
        }
        match label.char_indices().nth(MAX_LABEL_CHARS) {
            Some((end, _)) => f.pad(&format!("{}…", &label[..end])),
            None => f.pad(label),
        }
    }
}
