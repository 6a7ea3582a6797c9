//! A release that a source has, and where it is there.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::agent::drivers::release::{InstallableFamily, Release};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
pub enum Source {
    #[strum(serialize = "conda-forge")]
    CondaForge,
    Debian,
}

impl Source {
    pub fn of_family(family: InstallableFamily) -> &'static [Self] {
        use InstallableFamily::{Clover, IntelCpu, Oclgrind, Pocl, Rusticl};

        match family {
            Pocl => &[Self::CondaForge, Self::Debian],
            IntelCpu => &[Self::CondaForge],
            Rusticl | Clover | Oclgrind => &[Self::Debian],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub release: Release,
    pub source: Source,
    pub package: String,
    /// This is the suite of Debian that has the package.
    pub suite: Option<String>,
    /// This is the licence of the driver itself.
    pub licence: String,
}

impl Offer {
    /// Returns words such as `Debian unstable`.
    pub fn origin(&self) -> String {
        match &self.suite {
            Some(suite) => format!("{} {suite}", self.source),
            None => self.source.to_string(),
        }
    }
}

/// The source no longer has a release that it once listed.
#[derive(Debug, thiserror::Error)]
#[error("{0} has left the mirror; `clmatrix drivers list --refresh` shows what is there now")]
pub struct LeftTheMirror(pub Release);

/// The driver does not work on this machine.
#[derive(Debug)]
pub struct Unusable {
    release: Release,
    pub flaw: String,
    /// This build of the same version may work.
    pub other_build: Option<Release>,
}

impl Unusable {
    pub fn new(release: &Release, flaw: &str) -> Self {
        Self {
            release: release.clone(),
            flaw: flaw.trim_start_matches(&format!("{release}: ")).to_owned(),
            other_build: None,
        }
    }
}

impl fmt::Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} does not work on this machine, so nothing of it is kept: {}",
            self.release, self.flaw
        )?;
        match &self.other_build {
            Some(other) => write!(f, ". {other} is another build of that version"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Unusable {}
