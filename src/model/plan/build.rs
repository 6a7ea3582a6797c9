//! How a Plan's program is made.

use std::{
    collections::BTreeMap,
    path::{MAIN_SEPARATOR, Path},
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{ClVersion, preprocessor};
use crate::{
    model::{Bytes, header_path, is_default},
    text::pattern,
};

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
    /// The driver reads copies of them, in a folder that stands for the case's.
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
        let units = std::iter::once(&self.source)
            .chain(&self.units)
            .chain(&self.library);
        units
            .chain(self.headers.values())
            .chain(self.includes.values())
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut Bytes> {
        let units = std::iter::once(&mut self.source).chain(&mut self.units);
        let headers = self.headers.values_mut().chain(self.includes.values_mut());
        units.chain(&mut self.library).chain(headers)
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

    /// Whether the compiler may look for a file, and so must be kept from all but the copies.
    pub fn may_read_files(&self) -> bool {
        let include = pattern!(bytes r"(?m-u)^[ \t]*#[ \t]*include");
        !self.includes.is_empty() || self.texts().any(|text| include.is_match(text))
    }

    /// One pass's options as the driver gets them, once the included files are in `include_folder`.
    /// Each relative `-I` starts from there, and the folder itself is searched last.
    pub fn options_for_driver(&self, options: &str, include_folder: Option<&Path>) -> String {
        let Some(folder) = include_folder else {
            return options.to_owned();
        };
        // Some drivers read a backslash in their options as an escape.
        let folder = folder.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        let options = preprocessor::rewrite(options, |option| {
            let copy = header_path::joined(&folder, &option.relative_folder()?);
            Some(preprocessor::path_value(&copy))
        });
        if self.includes.is_empty() {
            return options;
        }
        format!("{options} -I {}", preprocessor::path_value(&folder))
    }

    /// The folders in which the compiler looks, from the case's own, which is the first.
    /// One that holds no header must still exist for `../name.h` to lead anywhere.
    pub fn search_folders(&self) -> Vec<String> {
        let mut folders = vec![String::new()];
        for options in self.passes() {
            let named = preprocessor::options(&options).filter_map(|it| it.relative_folder());
            folders.extend(
                named
                    .filter(|it| !it.contains(':'))
                    .map(|it| header_path::plain(&it)),
            );
        }
        folders.into_iter().unique().collect()
    }

    /// What stands for the case's folder, as a relative path deep enough that nothing climbs out of it.
    pub fn include_folder(&self) -> String {
        let folders = self.search_folders();
        let climbs = self
            .includes
            .keys()
            .chain(&folders)
            .map(|path| header_path::climbs(path));
        format!("include{}", "/_".repeat(climbs.max().unwrap_or(0)))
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
