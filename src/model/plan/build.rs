//! How a Plan's program is made.

use std::{
    collections::BTreeMap,
    path::{MAIN_SEPARATOR, Path},
};

use serde::{Deserialize, Serialize};

use super::ClVersion;
use crate::model::{Bytes, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Build {
    /// OpenCL C without the case's header, or a SPIR-V module.
    pub source: Bytes,
    /// How many lines of the case file stand before `source`. Not part of the revision.
    #[serde(skip_serializing_if = "is_default")]
    pub lines_before: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub via: Via,
    #[serde(skip_serializing_if = "is_default")]
    pub options: String,
    /// The whole Plan is carried out once for each of these, added to `options`.
    #[serde(skip_serializing_if = "is_default")]
    pub option_sets: Vec<String>,
    /// Adds `-cl-std` for the newest language that the device has in this range, as piglit does.
    #[serde(skip_serializing_if = "is_default")]
    pub standard: Option<StandardRange>,
    /// Files that the sources include, by their path from the case's folder, which may begin with `../`.
    /// They are written to a folder that `-I` names.
    #[serde(skip_serializing_if = "is_default")]
    pub includes: BTreeMap<String, Bytes>,
    /// Compiled one by one, and linked with `source`.
    #[serde(skip_serializing_if = "is_default")]
    pub units: Vec<Bytes>,
    /// Compiled, linked with `-create-library`, and that library linked with `source`.
    #[serde(skip_serializing_if = "is_default")]
    pub library: Vec<Bytes>,
    /// Handed to `clCompileProgram` as header programs, by name.
    #[serde(skip_serializing_if = "is_default")]
    pub headers: BTreeMap<String, Bytes>,
    #[serde(skip_serializing_if = "is_default")]
    pub link_options: String,
    /// Once built, the program's binary is loaded and built in a new context, and that one is used.
    #[serde(skip_serializing_if = "is_default")]
    pub reload: bool,
    /// Seconds for the build alone.
    #[serde(skip_serializing_if = "is_default")]
    pub timeout: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    #[default]
    Source,
    Link,
    Spirv,
}

impl Build {
    /// The bytes that the driver gets. Empty lines stand for the header, so that the compiler's
    /// line numbers are those of the case file.
    pub fn numbered_source(&self) -> Vec<u8> {
        [&vec![b'\n'; self.lines_before], &*self.source].concat()
    }

    /// Every text that the driver is handed or may include.
    pub fn texts(&self) -> impl Iterator<Item = &Bytes> {
        let units = std::iter::once(&self.source).chain(&self.units).chain(&self.library);
        units.chain(self.headers.values()).chain(self.includes.values())
    }

    pub fn add_options(&mut self, more: &str) {
        self.options = format!("{} {more}", self.options).trim().to_owned();
    }

    /// The options of each pass over the Plan. There is always at least one.
    pub fn passes(&self) -> Vec<String> {
        if self.option_sets.is_empty() {
            return vec![self.options.clone()];
        }
        self.option_sets
            .iter()
            .map(|set| format!("{} {set}", self.options).trim().to_owned())
            .collect()
    }

    /// One pass's options as the driver gets them, once the included files are in `include_folder`.
    pub fn options_for_driver(&self, options: &str, include_folder: Option<&Path>) -> String {
        // Some drivers read a backslash in their options as an escape.
        let folder = include_folder.map(|it| it.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        match folder {
            Some(folder) if folder.contains(' ') => format!("{options} -I \"{folder}\""),
            Some(folder) => format!("{options} -I {folder}"),
            None => options.to_owned(),
        }
    }

    /// The folder for `-I`, as a relative path deep enough that no include climbs out of it.
    pub fn include_folder(&self) -> String {
        let climbs = |path: &String| path.split('/').take_while(|part| *part == "..").count();
        format!("include{}", "/_".repeat(self.includes.keys().map(climbs).max().unwrap_or(0)))
    }
}

/// A device whose language is older than `min` skips the case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StandardRange {
    pub min: ClVersion,
    pub max: ClVersion,
}

impl StandardRange {
    /// The language to use, given the device's OpenCL and OpenCL C versions.
    pub fn choose(self, device: ClVersion, language: ClVersion) -> Option<ClVersion> {
        Some(device.min(language).min(self.max)).filter(|chosen| *chosen >= self.min)
    }
}
