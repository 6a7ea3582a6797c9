//! A problem kernel with its expectations.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{Bytes, CaseId, Plan, Revision, plan::preprocessor};

/// The tag of a case that shows what no clause of the specification forbids.
pub const WEAKNESS: &str = "weakness";

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub source: CaseSource,
    pub plan: Plan,
    /// The variants that the case declares for the workaround finder.
    pub workarounds: Vec<Workaround>,
    /// Headers that a build may ask for, and that are no part of the case.
    pub unresolved: Vec<UnresolvedInclude>,
}

impl Case {
    pub fn id(&self) -> &CaseId {
        &self.source.case
    }

    pub fn revision(&self) -> &Revision {
        &self.source.revision
    }

    pub fn info(&self) -> &CaseInfo {
        &self.source.info
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.info().has_tag(tag)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnresolvedInclude {
    /// The file's name, or the macros that should give one.
    pub name: String,
    pub cause: UnresolvedCause,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum UnresolvedCause {
    Missing,
    Macro,
    /// `folder` holds the file, and is a path from the case's folder.
    InWorkingFolder {
        folder: String,
    },
}

impl fmt::Display for UnresolvedInclude {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = super::limits::name(&self.name);
        match &self.cause {
            UnresolvedCause::Missing => {
                write!(
                    f,
                    "the header `{name}` is neither beside the case nor in a folder of `-I`"
                )
            }
            UnresolvedCause::Macro => write!(
                f,
                "`#include {name}` leads to no file with the macros of the case and its options, \
                 so that header is no part of the case"
            ),
            UnresolvedCause::InWorkingFolder { folder } => write!(
                f,
                "`{name}` is found only from the working folder, but a case's paths start from \
                 its own folder; put `-I {}` in its options",
                preprocessor::path_value(folder)
            ),
        }
    }
}

/// The prose of a case. None of it counts in the revision.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseInfo {
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// The clause of the specification that decides the case.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub spec: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refs: Vec<String>,
}

impl CaseInfo {
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own.eq_ignore_ascii_case(tag))
    }
}

/// A case as it travels and is stored: its files, from which `corpus::restore` makes the same case again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseSource {
    pub case: CaseId,
    pub revision: Revision,
    #[serde(flatten)]
    pub info: CaseInfo,
    /// The name of the case file, whose extension tells its format.
    pub file: String,
    /// The case file, whole.
    pub text: Bytes,
    /// The files that it includes or names, by their path, which is absolute or from its folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Bytes>,
}

/// A change to how a case is built or run that may get it past a driver's fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Workaround {
    pub name: String,
    /// Added to the build options.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub options: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
}

impl Workaround {
    /// `POCL_WORK_GROUP_METHOD=cbs -cl-opt-disable`
    pub fn change(&self) -> String {
        let variables = self
            .env
            .iter()
            .map(|(name, value)| format!("{name}={value} "));
        format!("{}{}", variables.collect::<String>(), self.options)
            .trim()
            .to_owned()
    }
}
