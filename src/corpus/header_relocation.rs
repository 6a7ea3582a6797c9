//! Moves headers that are found by an absolute path into a folder beside the case.
//!
//! The Plan then names no folder of this machine, and its revision is the same on any other.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::{Captures, Regex};
use sha2::{Digest, Sha256};

use crate::{
    model::{
        Bytes, header_path,
        plan::{
            Build,
            preprocessor::{self, OptionKind, PreprocessorOption},
        },
    },
    opencl_c::{directives::directives, signatures::macro_of_option},
    text::pattern,
};

/// How a case reaches headers by absolute paths.
#[derive(Default)]
pub struct AbsolutePaths {
    /// For each such header, this has the highest folder on the way to it.
    pub folders: BTreeSet<String>,
    /// The paths as sources and options spell them.
    pub spellings: BTreeSet<String>,
    /// The macros that take part in forming such a path.
    pub macros: BTreeSet<String>,
}

#[derive(Default)]
pub struct Relocation {
    /// The new name of each absolute folder. None of them is inside another.
    new_folder_names: BTreeMap<String, String>,
    /// The longest path comes first, so that a shorter one does not replace a part of it.
    replacements: Vec<Replacement>,
    path_macros: BTreeSet<String>,
}

struct Replacement {
    old_path: Regex,
    new_path: String,
}

impl Relocation {
    pub fn new(paths: AbsolutePaths, headers: &BTreeMap<String, Bytes>) -> Self {
        let mut relocation = Self {
            path_macros: paths.macros,
            ..Self::default()
        };

        for folder in &paths.folders {
            let is_inside_another = paths
                .folders
                .iter()
                .any(|other| other != folder && header_path::strip_folder(folder, other).is_some());
            if !is_inside_another {
                let new_name = name_by_contents(folder, headers);
                relocation.new_folder_names.insert(folder.clone(), new_name);
            }
        }

        let longest_first = paths
            .spellings
            .iter()
            .sorted_by_key(|path| path.len())
            .rev();
        for spelled in longest_first {
            if let Some(old_path) = pattern_of(spelled)
                && let Some(new_path) = relocation.path(spelled)
            {
                let replacement = Replacement { old_path, new_path };
                relocation.replacements.push(replacement);
            }
        }
        relocation
    }

    /// Changes the paths in a build's options, in its sources and in its list of headers.
    pub fn apply(&self, build: &mut Build) {
        build.options = self.options(&build.options);
        for options in &mut build.option_sets {
            *options = self.options(options);
        }
        for (path, text) in std::mem::take(&mut build.includes) {
            build
                .includes
                .insert(self.path(&path).unwrap_or(path), text);
        }
        for text in build.texts_mut() {
            *text = self.code(text);
        }
    }

    /// Returns the path from the case's folder, for an absolute one that has moved.
    pub fn path(&self, absolute: &str) -> Option<String> {
        let absolute = header_path::normalize(absolute);
        self.new_folder_names.iter().find_map(|(folder, new_name)| {
            let path_in_folder = header_path::strip_folder(&absolute, folder)?;
            Some(header_path::join(new_name, path_in_folder))
        })
    }

    /// Replaces each moved path in any text.
    pub fn text(&self, text: &[u8]) -> Vec<u8> {
        let mut text = text.to_vec();
        for Replacement { old_path, new_path } in &self.replacements {
            let moved = |found: &Captures| {
                [&found["before"], new_path.as_bytes(), &found["after"]].concat()
            };
            text = old_path.replace_all(&text, moved).into_owned();
        }
        text
    }

    /// Replaces the paths in OpenCL C that lead to a header. One that a kernel prints stays.
    pub fn code(&self, code: &[u8]) -> Bytes {
        if self.replacements.is_empty() {
            return Bytes(code.to_vec());
        }
        let mut moved = Vec::new();
        let mut copied_to = 0;
        for directive in directives(code) {
            if let Some(name) = directive.defined_macro()
                && !self.path_macros.contains(name)
            {
                continue;
            }
            moved.extend(&code[copied_to..directive.span.start]);
            copied_to = directive.span.end;
            moved.extend(self.text(&code[directive.span]));
        }
        moved.extend(&code[copied_to..]);
        Bytes(moved)
    }

    fn options(&self, options: &str) -> String {
        preprocessor::rewrite(options, |option| self.new_value(option))
    }

    /// Returns `None` for an option that stays as it is.
    fn new_value(&self, option: &PreprocessorOption) -> Option<String> {
        match option.kind {
            OptionKind::Folder | OptionKind::File => {
                let new_path = self.path(&option.path()?)?;
                Some(preprocessor::quote_path(&new_path))
            }
            OptionKind::Macro if self.path_macros.contains(macro_of_option(option.value)) => {
                let moved = self.text(option.value.as_bytes());
                Some(moved.to_str_lossy().into_owned())
            }
            OptionKind::Macro => None,
        }
    }
}

/// With such a name, two cases in one folder share the copy of equal headers, and never clash over unequal ones.
fn name_by_contents(folder: &str, headers: &BTreeMap<String, Bytes>) -> String {
    let mut hash = Sha256::new();
    for (path, text) in headers {
        if let Some(name) = header_path::strip_folder(path, folder) {
            hash.update(format!("{name}\0{}\0", text.len()));
            hash.update(&**text);
        }
    }
    format!("headers_{}", hex::encode(&hash.finalize()[..4]))
}

/// Says whether a file lies in a folder that has such a name.
pub fn is_relocated_copy(file: &Path) -> bool {
    let folder_name = pattern!(r"^headers_[0-9a-f]{8}$");
    file.iter()
        .any(|name| folder_name.is_match(&name.to_string_lossy()))
}

/// Matches this path where it stands whole, or as the first folders of a longer one.
fn pattern_of(spelled: &str) -> Option<Regex> {
    // A backslash is doubled in a string of C or TOML.
    const SEPARATOR: &str = r"[/\\]+";
    const BEFORE: &str = r#"^|[\s"'<(=,]|-I|-isystem|-iquote|-idirafter|-include|-imacros"#;
    const AFTER: &str = r#"$|[\s"'>),/\\]"#;

    let mut path = spelled
        .split(['/', '\\'])
        .filter(|part| !part.is_empty())
        .map(regex::escape)
        .join(SEPARATOR);
    if path.is_empty() {
        return None;
    }
    if spelled.starts_with(['/', '\\']) {
        path.insert_str(0, SEPARATOR);
    }
    Regex::new(&format!("(?<before>{BEFORE}){path}(?<after>{AFTER})")).ok()
}
