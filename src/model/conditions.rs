//! What can change a verdict while the device, the driver's version and the system stay the same.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use super::limits;

/// Each field of [`Conditions`] may have at most this many entries.
pub const MAX_CONDITIONS: usize = 256;

/// What the agent found around a driver.
///
/// The user did not ask for these, so they start no lineage, unlike the variables of `--env`. If a
/// verdict changes between two stacks whose conditions differ, the difference is named as a cause.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    /// The keys are the names of [`ProcessLimit`]. A limit that is missing is unlimited.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub limits: BTreeMap<String, u64>,
    /// The driver reads these inherited variables. Folders and secrets have been removed from their
    /// values.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, String>,
    /// The loader's layers are in the order of `OPENCL_LAYERS`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<Layer>,
    /// Each part of the driver has a fingerprint, under a name without a version such as `libLLVM`
    /// or `libclc`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
}

/// A library that the OpenCL loader puts between the program and the driver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layer {
    /// The layer is named by its file, without the folder.
    pub name: String,
    /// The fingerprint is `missing` if the file could not be read.
    pub fingerprint: String,
}

/// A limit that `ulimit` sets. Processor time is in seconds, and the others are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum ProcessLimit {
    Stack,
    AddressSpace,
    Data,
    FileSize,
    ProcessorTime,
}

impl Conditions {
    /// Returns whether the limits, variables and layers are the same. A user can set and unset
    /// those at will, whereas the files come with a package.
    pub fn has_same_settings(&self, other: &Self) -> bool {
        self.limits == other.limits
            && self.variables == other.variables
            && self.layers == other.layers
    }

    /// Refuses conditions that have too many entries, or a name or a value that is too long.
    pub(super) fn validate(&self) -> Result<(), String> {
        let entry_counts = [
            ("limits", self.limits.len()),
            ("variables", self.variables.len()),
            ("layers", self.layers.len()),
            ("files", self.files.len()),
        ];
        for (field, count) in entry_counts {
            if count > MAX_CONDITIONS {
                return Err(format!(
                    "the stack's conditions have more than {MAX_CONDITIONS} {field}"
                ));
            }
        }

        let check_length = |text| limits::check_length("the stack's condition", text);
        for (name, value) in self.variables.iter().chain(&self.files) {
            check_length(name)?;
            check_length(value)?;
        }
        for layer in &self.layers {
            check_length(&layer.name)?;
            check_length(&layer.fingerprint)?;
        }
        for name in self.limits.keys() {
            check_length(name)?;
        }
        Ok(())
    }
}
