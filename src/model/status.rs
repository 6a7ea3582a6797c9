//! How an attempt at a case ended, and in which phase.

use std::{fmt::Display, str::FromStr};

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, de};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::limits;

/// How an attempt ended. The first four are verdicts on the driver, and the last two are not.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Status {
    /// The driver did what the case expects.
    Pass,
    /// The driver answered, but wrongly.
    Fail,
    /// The driver did not answer in time.
    Hang,
    /// The driver ended the worker's process.
    Crash,
    /// The device lacks what the case requires.
    Skip,
    /// There is no verdict, because the set-up is broken or the harness failed.
    Blocked,
}

impl Status {
    /// Returns whether the status blames the driver.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Hang | Self::Crash)
    }

    /// Returns whether the status says anything about the driver, good or bad.
    pub fn is_verdict(self) -> bool {
        self == Self::Pass || self.is_failure()
    }
}

/// The part of an attempt in which it ended. Phases compare in the order in which they happen.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Phase {
    Setup,
    Build,
    Link,
    /// The program's binary is taken, and then loaded and built in a new context.
    Reload,
    Launch,
    /// The results are read back from the device.
    Read,
    /// The results are compared with what the case expects.
    Check,
    /// The OpenCL objects are released.
    Release,
}

impl<'de> Deserialize<'de> for Status {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_variant(deserializer, "status")
    }
}

impl<'de> Deserialize<'de> for Phase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_variant(deserializer, "phase")
    }
}

/// Reads a variant's name in any letter case, because other harnesses write `PASS` or `Pass`.
fn deserialize_variant<'de, T, D>(deserializer: D, field: &str) -> Result<T, D::Error>
where
    T: FromStr + Display + VariantArray,
    D: Deserializer<'de>,
{
    let word = String::deserialize(deserializer)?;
    word.trim().parse().map_err(|_| {
        let word = limits::excerpt(&word);
        let variants = T::VARIANTS.iter().join(", ");
        de::Error::custom(format!(
            "unknown {field} `{word}`, expected one of {variants}"
        ))
    })
}
