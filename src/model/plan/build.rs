//! How a Plan's program is built: its sources, its headers and its options.

use std::{
    collections::BTreeMap,
    iter,
    path::{MAIN_SEPARATOR, Path},
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{ClVersion, ExpectedLog, preprocessor};
use crate::{
    model::{Bytes, header_path, is_default},
    text::pattern,
};

/// Everything that the driver's compiler and linker are given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Build {
    /// The source is OpenCL C without the case's header, or a SPIR-V module.
    pub source: Bytes,
    /// This many lines of the case file stand before `source`. They do not change the revision.
    #[serde(skip_serializing_if = "is_default")]
    pub lines_before: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub via: BuildMethod,
    /// The compiler gets these options.
    #[serde(skip_serializing_if = "is_default")]
    pub options: String,
    /// The whole Plan is carried out once with each of these added to `options`.
    #[serde(skip_serializing_if = "is_default")]
    pub option_sets: Vec<String>,
    /// A `-cl-std` is added for the device's newest language in this range, as piglit does.
    #[serde(skip_serializing_if = "is_default")]
    pub standard: Option<StandardRange>,
    /// The sources include these files. Each path starts from the case's folder, and may begin with
    /// `../`. The driver reads copies of them, in a folder that stands for the case's.
    #[serde(skip_serializing_if = "is_default")]
    pub includes: BTreeMap<String, Bytes>,
    /// These sources are compiled one by one, and linked with `source`.
    #[serde(skip_serializing_if = "is_default")]
    pub units: Vec<Bytes>,
    /// These sources are compiled and linked with `-create-library`, and that library is then
    /// linked with `source`.
    #[serde(skip_serializing_if = "is_default")]
    pub library: Vec<Bytes>,
    /// `clCompileProgram` gets these as header programs, each under its name.
    #[serde(skip_serializing_if = "is_default")]
    pub headers: BTreeMap<String, Bytes>,
    #[serde(skip_serializing_if = "is_default")]
    pub link_options: String,
    /// If this is set, the built program's binary is loaded and built again in a new context, and
    /// the steps use that program.
    #[serde(skip_serializing_if = "is_default")]
    pub reload: bool,
    /// The build alone may take this many seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub timeout: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub expected_log: ExpectedLog,
}

/// Which OpenCL calls make the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BuildMethod {
    /// `clBuildProgram` builds it from OpenCL C.
    #[default]
    Source,
    /// `clCompileProgram` compiles each source, and `clLinkProgram` links them.
    Link,
    /// `clBuildProgram` builds it from a SPIR-V module.
    Spirv,
}

impl Build {
    /// Returns the source as the driver gets it. Empty lines stand for the case's header, so that
    /// the compiler's line numbers are those of the case file.
    pub fn source_with_header_lines(&self) -> Vec<u8> {
        let empty_lines = vec![b'\n'; self.lines_before];
        [empty_lines.as_slice(), &self.source].concat()
    }

    /// Returns every source and header that the driver is given or may include.
    pub fn texts(&self) -> impl Iterator<Item = &Bytes> {
        iter::once(&self.source)
            .chain(&self.units)
            .chain(&self.library)
            .chain(self.headers.values())
            .chain(self.includes.values())
    }

    /// Returns every source and header for editing, in the same order.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut Bytes> {
        iter::once(&mut self.source)
            .chain(&mut self.units)
            .chain(&mut self.library)
            .chain(self.headers.values_mut())
            .chain(self.includes.values_mut())
    }

    pub fn add_options(&mut self, extra_options: &str) {
        self.options = self.options_with(extra_options);
    }

    /// Returns the compiler's options for each pass over the Plan. There is always at least one.
    pub fn options_of_each_pass(&self) -> Vec<String> {
        if self.option_sets.is_empty() {
            return vec![self.options.clone()];
        }
        self.option_sets
            .iter()
            .map(|option_set| self.options_with(option_set))
            .collect()
    }

    fn options_with(&self, extra_options: &str) -> String {
        let options = format!("{} {extra_options}", self.options);
        options.trim().to_owned()
    }

    /// Returns whether the compiler may look for a file. If so, it must find only the copies.
    pub fn may_read_files(&self) -> bool {
        let include_directive = pattern!(bytes r"(?m-u)^[ \t]*#[ \t]*include");
        !self.includes.is_empty() || self.texts().any(|text| include_directive.is_match(text))
    }

    /// Returns one pass's options as the driver gets them, once the included files have been copied
    /// to `include_folder`. Each relative `-I` starts from there, and the folder itself is searched
    /// last.
    pub fn options_for_driver(&self, options: &str, include_folder: Option<&Path>) -> String {
        let Some(include_folder) = include_folder else {
            return options.to_owned();
        };
        // Some drivers read a backslash in their options as an escape.
        let include_folder = include_folder
            .to_string_lossy()
            .replace(MAIN_SEPARATOR, "/");

        let options = preprocessor::rewrite(options, |option| {
            let copied_folder = header_path::join(&include_folder, &option.relative_folder()?);
            Some(preprocessor::quote_path(&copied_folder))
        });
        if self.includes.is_empty() {
            return options;
        }
        format!("{options} -I {}", preprocessor::quote_path(&include_folder))
    }

    /// Returns the folders in which the compiler looks, as paths from the case's own folder, which
    /// comes first. Even one without a header must exist, or `../name.h` would lead nowhere from
    /// it.
    pub fn search_folders(&self) -> Vec<String> {
        let case_folder = String::new();
        let mut folders = vec![case_folder];
        for options in self.options_of_each_pass() {
            for option in preprocessor::options(&options) {
                // On Windows, a name with a colon is a drive or cannot be created.
                if let Some(folder) = option.relative_folder()
                    && !folder.contains(':')
                {
                    folders.push(header_path::normalize(&folder));
                }
            }
        }
        folders.into_iter().unique().collect()
    }

    /// Returns the relative path of the folder that stands for the case's, such as `include/_/_`.
    /// It is deep enough that no path with `..` leads out of `include`.
    pub fn include_folder(&self) -> String {
        let search_folders = self.search_folders();
        let paths = self.includes.keys().chain(&search_folders);
        let depth = paths.map(|path| header_path::levels_up(path)).max();
        format!("include{}", "/_".repeat(depth.unwrap_or(0)))
    }
}

/// The versions of OpenCL C in which a case may be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StandardRange {
    /// A device whose language is older than this skips the case.
    pub min: ClVersion,
    pub max: ClVersion,
}

impl StandardRange {
    /// Returns the newest language in the range that a device with these versions has, if any.
    pub fn choose(self, opencl: ClVersion, opencl_c: ClVersion) -> Option<ClVersion> {
        let newest = opencl.min(opencl_c).min(self.max);
        if newest >= self.min {
            Some(newest)
        } else {
            None
        }
    }
}
