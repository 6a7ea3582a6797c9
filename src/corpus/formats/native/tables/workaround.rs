//! Reads a `[[workaround]]` table, which declares a variant for the workaround finder.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::{
    corpus::formats::native::{key_error::KeyError, values::settings},
    model::Workaround,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `[[workaround]]` table")]
pub struct WorkaroundTable {
    name: String,
    options: Option<Spanned<String>>,
    #[serde(default)]
    env: BTreeMap<String, Spanned<String>>,
}

impl WorkaroundTable {
    pub fn to_workaround(&self) -> Result<Workaround, KeyError> {
        Ok(Workaround {
            name: self.name.clone(),
            options: settings::options_or_empty(&self.options)?,
            env: settings::environment(&self.env)?,
        })
    }
}
