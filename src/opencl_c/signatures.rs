//! What a build's kernels take, as far as that shows without a compiler.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::kernels::kernels;
use crate::{
    model::plan::{Access, Build, Parameter, Via},
    text::pattern,
};

/// Each kernel's parameters. One is `None` where a macro or a typedef hides what it is.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Signatures(pub HashMap<String, Vec<Option<Parameter>>>);

impl Signatures {
    /// A kernel is left out if the preprocessor can change its list of parameters.
    pub fn of(build: &Build) -> Self {
        if build.via == Via::Spirv {
            return Self::default();
        }
        let macros = macro_names(build);
        let definitions = build.texts().flat_map(|text| kernels(text));
        let mut signatures = HashMap::new();
        for (name, definitions) in definitions.into_group_map_by(|kernel| kernel.name.clone()) {
            let [kernel] = definitions.as_slice() else {
                continue;
            };
            if kernel.conditional || kernel.parameters.contains('(') || macros.contains(&name) {
                continue;
            }
            let declarations = kernel.parameters.split(',').map(str::trim);
            let declarations = declarations.filter(|text| !matches!(*text, "" | "void"));
            signatures.insert(
                name,
                declarations.map(|text| parameter(text, &macros)).collect(),
            );
        }
        Self(signatures)
    }

    /// Whether the kind of each of the kernel's parameters is known.
    pub fn is_complete_for(&self, kernel: &str) -> bool {
        self.0
            .get(kernel)
            .is_some_and(|parameters| parameters.iter().all(Option::is_some))
    }
}

/// Every name that a source or an option may define as a macro.
pub fn macro_names(build: &Build) -> HashSet<String> {
    let definition = pattern!(bytes r"(?m-u)(?:^[ \t]*#[ \t]*define[ \t]+|(?:^| )-D *)(\w+)");
    let options = build.passes().join(" ");
    let texts = build
        .texts()
        .map(|text| &**text)
        .chain([options.as_bytes()]);
    let definitions = texts.flat_map(|text| definition.captures_iter(text));
    definitions
        .map(|found| found[1].to_str_lossy().into_owned())
        .collect()
}

fn parameter(declaration: &str, macros: &HashSet<String>) -> Option<Parameter> {
    let words = pattern!(r"\w+")
        .find_iter(declaration)
        .map(|word| word.as_str())
        .collect_vec();
    let has = |keyword: &str| {
        words
            .iter()
            .any(|word| word.trim_start_matches("__") == keyword && !macros.contains(*word))
    };
    if declaration.contains(['*', '[']) {
        let spaces = [
            ("global", Parameter::GlobalPointer),
            ("constant", Parameter::ConstantPointer),
            ("local", Parameter::LocalPointer),
        ];
        return spaces
            .into_iter()
            .find(|(space, _)| has(space))
            .map(|(_, pointer)| pointer);
    }
    if has("pipe") || words.iter().any(|word| macros.contains(*word)) {
        return None;
    }
    if has("struct") || has("union") || has("enum") || has("unsigned") || has("signed") {
        return Some(Parameter::Value(None));
    }
    let access = if has("write_only") {
        Access::WriteOnly
    } else if has("read_write") {
        Access::ReadWrite
    } else {
        Access::ReadOnly
    };
    // The first type counts, as in `long int`.
    words
        .iter()
        .find_map(|word| Parameter::of_builtin_type(word, access))
}
