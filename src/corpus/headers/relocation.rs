//! Moves headers that are found by an absolute path into a folder beside the case.
//!
//! The Plan then names no folder of this machine, and its revision is the same on any other.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::{Captures, Regex};
use sha2::{Digest, Sha256};

use crate::{
    model::{
        Bytes, header_path,
        plan::preprocessor::{self, OptionKind},
    },
    opencl_c::directives::{directives, split_word},
};

/// How a case reaches headers by absolute paths.
#[derive(Default)]
pub struct AbsolutePaths {
    /// For each such header, the highest folder on the way to it.
    pub folders: BTreeSet<String>,
    /// The paths as sources and options spell them.
    pub spellings: BTreeSet<String>,
    /// The macros that take part in forming such a path.
    pub macros: BTreeSet<String>,
}

#[derive(Default)]
pub struct Relocation {
    /// The new name of each absolute folder. None of them is inside another.
    folders: BTreeMap<String, String>,
    /// The longest first.
    spellings: Vec<Spelling>,
    macros: BTreeSet<String>,
}

struct Spelling {
    pattern: Regex,
    new_path: String,
}

impl Relocation {
    pub fn new(paths: AbsolutePaths, headers: &BTreeMap<String, Bytes>) -> Self {
        let is_outermost = |folder: &&String| {
            let mut others = paths.folders.iter().filter(|other| other != folder);
            others.all(|other| header_path::inside(folder, other).is_none())
        };
        let outermost = paths.folders.iter().filter(is_outermost);
        let folders = outermost
            .map(|it| (it.clone(), name_by_contents(it, headers)))
            .collect();
        let mut relocation = Self {
            folders,
            spellings: Vec::new(),
            macros: paths.macros,
        };
        let longest_first = paths.spellings.iter().sorted_by_key(|it| it.len()).rev();
        relocation.spellings = longest_first
            .filter_map(|spelled| {
                Some(Spelling {
                    pattern: pattern_of(spelled)?,
                    new_path: relocation.path(spelled)?,
                })
            })
            .collect();
        relocation
    }

    /// The path from the case's folder, for an absolute one that has moved.
    pub fn path(&self, absolute: &str) -> Option<String> {
        let absolute = header_path::plain(absolute);
        self.folders.iter().find_map(|(folder, name)| {
            Some(header_path::joined(
                name,
                header_path::inside(&absolute, folder)?,
            ))
        })
    }

    /// Any text, with each moved path replaced.
    pub fn text(&self, text: &[u8]) -> Vec<u8> {
        let mut text = text.to_vec();
        for Spelling { pattern, new_path } in &self.spellings {
            let moved = |found: &Captures| [&found[1], new_path.as_bytes(), &found[2]].concat();
            text = pattern.replace_all(&text, moved).into_owned();
        }
        text
    }

    /// OpenCL C, with the paths replaced only where they lead to a header. One that a kernel prints stays.
    pub fn code(&self, code: &[u8]) -> Bytes {
        if self.spellings.is_empty() {
            return Bytes(code.to_vec());
        }
        let mut moved = Vec::new();
        let mut done = 0;
        for directive in directives(code) {
            if directive.keyword != "define"
                || self.macros.contains(split_word(&directive.operand).0)
            {
                moved.extend(&code[done..directive.span.start]);
                done = directive.span.end;
                moved.extend(self.text(&code[directive.span]));
            }
        }
        Bytes([&moved, &code[done..]].concat())
    }

    pub fn options(&self, options: &str) -> String {
        preprocessor::rewrite(options, |option| match option.kind {
            OptionKind::Folder | OptionKind::File => {
                Some(preprocessor::path_value(&self.path(&option.path()?)?))
            }
            OptionKind::Macro => {
                let (name, _) = split_word(option.value.trim_start_matches(['"', '\'']));
                let moved = || {
                    self.text(option.value.as_bytes())
                        .to_str_lossy()
                        .into_owned()
                };
                self.macros.contains(name).then(moved)
            }
        })
    }
}

/// Two cases in one folder can so share the copy of equal headers, and never clash over unequal ones.
fn name_by_contents(folder: &str, headers: &BTreeMap<String, Bytes>) -> String {
    let mut hash = Sha256::new();
    for (path, text) in headers {
        if let Some(name) = header_path::inside(path, folder) {
            hash.update(format!("{name}\0{}\0", text.len()));
            hash.update(&**text);
        }
    }
    format!("headers_{}", hex::encode(&hash.finalize()[..4]))
}

/// Matches the whole of a path or its first folders, with what stands before and after as groups.
fn pattern_of(spelled: &str) -> Option<Regex> {
    let mut parts = spelled
        .split(['/', '\\'])
        .filter(|part| !part.is_empty())
        .peekable();
    parts.peek()?;
    // A backslash is doubled in a string of C or TOML.
    let separator = r"[/\\]+";
    let root = if spelled.starts_with(['/', '\\']) {
        separator
    } else {
        ""
    };
    let path = parts.map(regex::escape).join(separator);
    let before = r#"^|[\s"'<(=,]|-I|-isystem|-iquote|-idirafter|-include|-imacros"#;
    Regex::new(&format!(r#"({before}){root}{path}($|[\s"'>),/\\])"#)).ok()
}
