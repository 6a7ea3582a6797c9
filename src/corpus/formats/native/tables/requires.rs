//! Reads the `[requires]` table, which says what a device needs in order to run the case.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::{
    corpus::formats::{
        checked_values::checked_regex,
        native::key_error::{KeyError, Locate},
    },
    model::{
        DeviceLimit,
        plan::{ClVersion, Requirements},
    },
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct RequiresTable {
    opencl: Option<ClVersion>,
    extensions: Vec<String>,
    limits: BTreeMap<DeviceLimit, u64>,
    platform: Option<Spanned<String>>,
    device: Option<Spanned<String>>,
}

impl RequiresTable {
    pub fn to_requires(&self) -> Result<Requirements, KeyError> {
        Ok(Requirements {
            opencl: self.opencl,
            extensions: self.extensions.clone(),
            limits: self.limits.clone(),
            platform: name_pattern(&self.platform)?,
            device: name_pattern(&self.device)?,
        })
    }
}

fn name_pattern(key: &Option<Spanned<String>>) -> Result<Option<String>, KeyError> {
    match key {
        Some(pattern) => checked_regex(pattern.get_ref()).map(Some).at(pattern),
        None => Ok(None),
    }
}
