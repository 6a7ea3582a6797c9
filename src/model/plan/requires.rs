//! What a device must have for a case to say anything about it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ClVersion;
use crate::model::{DeviceLimit, is_default};

/// The requirements that a case states. A device that does not meet them skips the case.
///
/// What follows from the Plan itself is required without being stated here, such as a linker,
/// images, a work-group size or the language of a `-cl-std`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Requirements {
    /// The device must have at least this version of OpenCL.
    #[serde(skip_serializing_if = "is_default")]
    pub opencl: Option<ClVersion>,
    /// Each name is an extension of the device or the platform, or an OpenCL C feature.
    #[serde(skip_serializing_if = "is_default")]
    pub extensions: Vec<String>,
    /// The device's limits must have at least these values.
    #[serde(skip_serializing_if = "is_default")]
    pub limits: BTreeMap<DeviceLimit, u64>,
    /// The platform's name must match this regular expression.
    #[serde(skip_serializing_if = "is_default")]
    pub platform: Option<String>,
    /// The device's name must match this regular expression.
    #[serde(skip_serializing_if = "is_default")]
    pub device: Option<String>,
}
