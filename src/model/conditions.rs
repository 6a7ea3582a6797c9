//! What can change a verdict while the device, the driver's version and the system stay the same.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use super::limits;

/// How many entries each part of [`Conditions`] may have.
pub const MOST_CONDITIONS: usize = 256;

/// What the agent found around a driver. Nobody asked for these, so unlike the user's own variables
/// they start no lineage: a step across which they differ names them as its cause.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    /// The limits of the process, by the names of [`ProcessLimit`]. One that is missing is unlimited.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub limits: BTreeMap<String, u64>,
    /// The inherited variables that the driver reads. Their values have lost all folders and secrets.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, String>,
    /// The loader's layers, in the order of `OPENCL_LAYERS`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<Layer>,
    /// A fingerprint for each part of the driver, by a name without a version: `libLLVM`, `libclc`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layer {
    /// The name of the layer's file, without its folder.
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
    /// Whether the limits, variables and layers are the same. These are what a user can set and
    /// unset at will, while the files come with a package.
    pub fn same_settings(&self, other: &Self) -> bool {
        self.limits == other.limits
            && self.variables == other.variables
            && self.layers == other.layers
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let Self {
            limits,
            variables,
            layers,
            files,
        } = self;
        let counts = [
            ("limits", limits.len()),
            ("variables", variables.len()),
            ("layers", layers.len()),
            ("files", files.len()),
        ];
        if let Some((part, _)) = counts.iter().find(|(_, count)| *count > MOST_CONDITIONS) {
            return Err(format!(
                "the stack's conditions have more than {MOST_CONDITIONS} {part}"
            ));
        }
        let layers = layers.iter().map(|layer| (&layer.name, &layer.fingerprint));
        let pairs = variables.iter().chain(files).chain(layers);
        let mut texts = pairs
            .flat_map(|(name, value)| [name, value])
            .chain(limits.keys());
        match texts.find(|text| text.len() > limits::NAME) {
            Some(long) => Err(format!(
                "the stack's condition `{}...` is longer than the limit of {}",
                limits::name(long),
                limits::describe(limits::NAME)
            )),
            None => Ok(()),
        }
    }
}
