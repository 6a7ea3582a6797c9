//! Names a version of a driver that clmatrix can install, as in `pocl@7.1`.

use std::{cmp::Ordering, fmt, str::FromStr};

use anyhow::{Result, bail};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::analysis::vendors::{Family, numbers};

const LATEST: &str = "latest";

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum InstallableFamily {
    Pocl,
    IntelCpu,
    Rusticl,
    Clover,
    Oclgrind,
}

impl InstallableFamily {
    pub fn family(self) -> Family {
        match self {
            Self::Pocl => Family::Pocl,
            Self::IntelCpu => Family::IntelCpu,
            Self::Rusticl => Family::Rusticl,
            Self::Clover => Family::Clover,
            Self::Oclgrind => Family::Oclgrind,
        }
    }

    /// Without these variables, the driver shows no device for the processor.
    pub fn settings(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Rusticl => &[("RUSTICL_ENABLE", "llvmpipe")],
            // Mesa 20 reads the first of these, and later versions the second.
            Self::Clover => &[("LP_DEBUG", "cl"), ("LP_CL", "1")],
            Self::Pocl | Self::IntelCpu | Self::Oclgrind => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Release {
    pub family: InstallableFamily,
    /// A second build of one version has a suffix, as in `6.0+debian`.
    pub version: String,
}

impl Release {
    pub fn upstream_version(&self) -> &str {
        self.version.split('+').next().unwrap_or_default()
    }

    pub fn folder_name(&self) -> String {
        format!("{}-{}", self.family, self.version)
    }
}

impl Ord for Release {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |release: &Self| (release.family, numbers(release.upstream_version()));
        key(self)
            .cmp(&key(other))
            .then(self.version.cmp(&other.version))
    }
}

impl PartialOrd for Release {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.family, self.version)
    }
}

/// A release as the user names it.
#[derive(Clone, Debug)]
pub struct ReleaseName {
    pub family: InstallableFamily,
    /// This is a version or its beginning. Without one, the newest version is meant.
    pub version: Option<String>,
}

impl ReleaseName {
    pub fn is_exactly(&self, release: &Release) -> bool {
        self.family == release.family && self.version.as_ref() == Some(&release.version)
    }

    /// `2` is no beginning of `22.3`, since it stops inside a number.
    pub fn fits(&self, release: &Release) -> bool {
        let start = self.version.as_deref().unwrap_or_default();
        let Some(rest) = release.version.strip_prefix(start) else {
            return false;
        };
        let is_digit = |character: char| character.is_ascii_digit();
        let splits_a_number = start.ends_with(is_digit) && rest.starts_with(is_digit);
        self.family == release.family && !splits_a_number
    }

    /// Of two builds of one version, it picks the one without a suffix. Fails if it is ambiguous.
    pub fn pick<'a>(&self, releases: &'a [Release]) -> Result<Option<&'a Release>> {
        if let Some(exact) = releases.iter().find(|release| self.is_exactly(release)) {
            return Ok(Some(exact));
        }
        let fitting = releases
            .iter()
            .filter(|release| self.fits(release))
            .sorted();
        let fitting = fitting
            .unique_by(|release| release.upstream_version())
            .collect_vec();
        if self.version.is_some() && fitting.len() > 1 {
            bail!("{self} could be {}", fitting.iter().join(" or "));
        }
        Ok(fitting.last().copied())
    }
}

impl From<&Release> for ReleaseName {
    fn from(release: &Release) -> Self {
        Self {
            family: release.family,
            version: Some(release.version.clone()),
        }
    }
}

impl FromStr for ReleaseName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let (family, version) = text.split_once('@').unwrap_or((&text, LATEST));
        match family.parse() {
            Ok(family) if !version.is_empty() => Ok(Self {
                family,
                version: (version != LATEST).then(|| version.to_owned()),
            }),
            _ => Err(format!(
                "expected FAMILY@VERSION, such as pocl@7.1 or rusticl@{LATEST}; the families are {}",
                InstallableFamily::VARIANTS.iter().join(", ")
            )),
        }
    }
}

impl fmt::Display for ReleaseName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}@{}",
            self.family,
            self.version.as_deref().unwrap_or(LATEST)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_picks_a_version_by_its_beginning_unless_that_is_ambiguous() {
        let releases = [
            "1.6+debian",
            "6.0",
            "6.0+debian",
            "6.1",
            "10.0",
            "10.0+debian",
        ];
        let releases = releases.map(|version| Release {
            family: InstallableFamily::Pocl,
            version: version.into(),
        });
        for (name, expected) in [
            ("pocl@6.0", "6.0"),
            ("PoCL@6.0+d", "6.0+debian"),
            ("pocl@1", "1.6+debian"),
            ("pocl@10", "10.0"),
            ("pocl", "10.0"),
            ("pocl@latest", "10.0"),
            ("pocl@7", "none"),
            ("rusticl@6.0", "none"),
            ("pocl@6", "pocl@6 could be pocl@6.0 or pocl@6.1"),
        ] {
            let picked = match name.parse::<ReleaseName>().unwrap().pick(&releases) {
                Ok(Some(release)) => release.version.clone(),
                Ok(None) => "none".to_owned(),
                Err(error) => error.to_string(),
            };
            assert_eq!(picked, expected, "{name}");
        }
    }
}
