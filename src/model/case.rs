//! A case: a problem kernel, together with what a correct driver does with it.

use std::{collections::BTreeMap, fmt};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Bytes, CaseId, Plan, Revision, limits, plan::preprocessor};

/// A case with this tag tests something that no clause of the specification forbids, such as a very
/// slow build.
pub const WEAKNESS_TAG: &str = "weakness";

/// A case with this tag is a command, or one of its tests.
pub const APPLICATION_TAG: &str = "application";

/// A case with this tag holds the source and the data of a user's application.
pub const CAPTURED_TAG: &str = "captured";

/// A case that has been parsed and is ready to run.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub source: CaseSource,
    pub plan: Plan,
    /// The case declares these changes for the workaround finder to try.
    pub workarounds: Vec<Workaround>,
    /// A build may ask for these headers, but they were not found and are no part of the case.
    pub unresolved_includes: Vec<UnresolvedInclude>,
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

/// The files of a case, as they are uploaded and stored. The corpus can parse them into the same
/// [`Case`] again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseSource {
    pub case: CaseId,
    pub revision: Revision,
    #[serde(flatten)]
    pub info: CaseInfo,
    /// The extension of the case file's name tells its format.
    #[serde(rename = "file")]
    pub file_name: String,
    /// This is the whole case file, with its header.
    pub text: Bytes,
    /// The case includes or names these files. Each path is absolute, or starts from the case's
    /// folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Bytes>,
}

/// The description of a case for people. Editing it does not change the revision.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseInfo {
    pub title: String,
    /// This text explains what the case tests.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// This clause of the specification decides what a correct driver does.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub spec: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// These references lead to bug reports and other background.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refs: Vec<String>,
}

impl CaseInfo {
    /// Returns whether the case has the tag, in any letter case.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags
            .iter()
            .any(|own_tag| own_tag.eq_ignore_ascii_case(tag))
    }
}

/// A change to how a case is built or run that may get it past a driver's fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Workaround {
    pub name: String,
    /// These options are added to the case's build options.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub options: String,
    /// These environment variables are set for the driver.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
}

impl Workaround {
    /// Returns the variables and options on one line: `POCL_WORK_GROUP_METHOD=cbs -cl-opt-disable`.
    pub fn describe_change(&self) -> String {
        let variables = self
            .env
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .join(" ");
        format!("{variables} {}", self.options).trim().to_owned()
    }
}

/// An `#include` for which no file was found. It is displayed as a warning for the case's author.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnresolvedInclude {
    /// This is the header's name, or the macros that should expand to one.
    pub name: String,
    pub cause: UnresolvedCause,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum UnresolvedCause {
    /// No folder that the compiler searches has the header.
    Missing,
    /// The name is made by macros, and they lead to no file.
    Macro,
    /// The header is found only from the working folder, which a case must not depend on.
    InWorkingFolder {
        /// This folder holds the header. The path starts from the case's folder.
        folder: String,
    },
}

impl fmt::Display for UnresolvedInclude {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = limits::excerpt(&self.name);
        match &self.cause {
            UnresolvedCause::Missing => write!(
                f,
                "the header `{name}` is neither beside the case nor in a folder of `-I`"
            ),
            UnresolvedCause::Macro => write!(
                f,
                "`#include {name}` leads to no file with the macros of the case and its options, \
                 so that header is no part of the case"
            ),
            UnresolvedCause::InWorkingFolder { folder } => write!(
                f,
                "`{name}` is found only from the working folder, but a case's paths start from \
                 its own folder; put `-I {}` in its options",
                preprocessor::quote_path(folder)
            ),
        }
    }
}
