//! The version numbers of OpenCL, OpenCL C and SPIR-V.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A major and a minor version. `ClVersion(1, 2)` is displayed and serialised as `1.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ClVersion(pub u8, pub u8);

impl ClVersion {
    /// Reads the version from a string that a driver reports. The specification fixes its form as
    /// `OpenCL 1.2 ...` or `OpenCL C 1.2 ...`.
    pub fn from_version_string(text: &str) -> Option<Self> {
        let number = text
            .split_whitespace()
            .find(|word| !matches!(*word, "OpenCL" | "C"))?;
        number.parse().ok()
    }

    /// Reads the language that build options ask for with their last `-cl-std=CLx.y`.
    pub fn from_build_options(options: &str) -> Option<Self> {
        let number = options
            .split_whitespace()
            .rev()
            .find_map(|option| option.strip_prefix("-cl-std=CL"))?;
        number.parse().ok()
    }
}

impl FromStr for ClVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((major, minor)) = text.split_once('.')
            && let (Ok(major), Ok(minor)) = (major.parse(), minor.parse())
        {
            return Ok(Self(major, minor));
        }
        Err(format!("`{text}` is not an OpenCL version such as \"1.2\""))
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
        let Self(major, minor) = self;
        write!(f, "{major}.{minor}")
    }
}
