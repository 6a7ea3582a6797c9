//! What a device must have for a case to say anything about it.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::model::{Limit, is_default};

/// What the case states. What follows from its steps (a linker, images, a work-group size, a
/// `-cl-std`) is required without being stated.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Requires {
    #[serde(skip_serializing_if = "is_default")]
    pub opencl: Option<ClVersion>,
    /// Extensions of the device or the platform, or OpenCL C features.
    #[serde(skip_serializing_if = "is_default")]
    pub extensions: Vec<String>,
    /// Lowest values.
    #[serde(skip_serializing_if = "is_default")]
    pub limits: BTreeMap<Limit, u64>,
    /// A regular expression that the platform's name must match.
    #[serde(skip_serializing_if = "is_default")]
    pub platform: Option<String>,
    /// A regular expression that the device's name must match.
    #[serde(skip_serializing_if = "is_default")]
    pub device: Option<String>,
}

/// A version of OpenCL or of OpenCL C: major and minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ClVersion(pub u8, pub u8);

impl ClVersion {
    /// From a string of the form that the specification fixes: `OpenCL 1.2 ...`, `OpenCL C 1.2 ...`.
    pub fn reported(text: &str) -> Option<Self> {
        text.split_whitespace()
            .find(|word| !matches!(*word, "OpenCL" | "C"))?
            .parse()
            .ok()
    }

    /// The language that build options ask for with `-cl-std=CLx.y`.
    pub fn requested(options: &str) -> Option<Self> {
        options
            .split_whitespace()
            .rev()
            .find_map(|option| option.strip_prefix("-cl-std=CL"))?
            .parse()
            .ok()
    }
}

impl FromStr for ClVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('.')
            .and_then(|(major, minor)| Some(Self(major.parse().ok()?, minor.parse().ok()?)))
            .ok_or_else(|| format!("`{text}` is not an OpenCL version such as \"1.2\""))
    }
}

impl TryFrom<String> for ClVersion {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ClVersion> for String {
    fn from(version: ClVersion) -> Self {
        version.to_string()
    }
}

impl fmt::Display for ClVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}
