//! What a build's kernels take, as far as that shows without a compiler.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    directives::{directives, leading_word},
    kernels::kernels,
    lexer::{self, Token},
};
use crate::model::plan::{
    Access, Build, BuildMethod, Parameter,
    preprocessor::{self, OptionKind},
};

/// Each kernel's parameters. One is `None` where a macro or a typedef hides what it is.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Signatures(pub HashMap<String, Vec<Option<Parameter>>>);

impl Signatures {
    /// A kernel is left out if the preprocessor can change its list of parameters.
    pub fn of(build: &Build) -> Self {
        if build.via == BuildMethod::Spirv {
            return Self::default();
        }
        let macros = macro_names(build);
        let definitions_by_name = build
            .texts()
            .flat_map(|text| kernels(text))
            .into_group_map_by(|kernel| kernel.name.clone());

        let mut signatures = HashMap::new();
        for (name, definitions) in definitions_by_name {
            let [kernel] = definitions.as_slice() else {
                continue;
            };
            let may_call_a_macro = kernel.parameters.iter().any(|text| text.contains('('));
            if kernel.is_conditional || may_call_a_macro || macros.contains(&name) {
                continue;
            }
            let parameters = kernel
                .parameters
                .iter()
                .map(|declaration| parameter(declaration, &macros));
            signatures.insert(name, parameters.collect());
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

/// Returns every name that a source or an option may define as a macro.
pub fn macro_names(build: &Build) -> HashSet<String> {
    let mut names = HashSet::new();
    for directive in build.texts().flat_map(|text| directives(text)) {
        names.extend(directive.defined_macro().map(str::to_owned));
    }
    for pass in build.options_of_each_pass() {
        for option in preprocessor::options(&pass) {
            if matches!(option.kind, OptionKind::Macro) {
                names.insert(macro_of_option(option.value).to_owned());
            }
        }
    }
    names
}

/// Returns the name that a `-D` option with this value defines.
pub fn macro_of_option(value: &str) -> &str {
    leading_word(value.trim_start_matches(['"', '\'']))
}

fn parameter(declaration: &str, macros: &HashSet<String>) -> Option<Parameter> {
    let words = lexer::raw_tokens(declaration.as_bytes())
        .filter(Token::is_word)
        .map(|word| &declaration[word.span])
        .collect_vec();
    let has_keyword = |keyword: &str| {
        words
            .iter()
            .any(|word| word.trim_start_matches("__") == keyword && !macros.contains(*word))
    };

    let is_pointer = declaration.contains(['*', '[']);
    if is_pointer {
        return if has_keyword("global") {
            Some(Parameter::GlobalPointer)
        } else if has_keyword("constant") {
            Some(Parameter::ConstantPointer)
        } else if has_keyword("local") {
            Some(Parameter::LocalPointer)
        } else {
            None
        };
    }

    let has_macro = words.iter().any(|word| macros.contains(*word));
    if has_macro || has_keyword("pipe") {
        return None;
    }

    let starts_of_long_type_names = ["struct", "union", "enum", "unsigned", "signed"];
    if starts_of_long_type_names.into_iter().any(has_keyword) {
        return Some(Parameter::Value(None));
    }

    let access = if has_keyword("write_only") {
        Access::WriteOnly
    } else if has_keyword("read_write") {
        Access::ReadWrite
    } else {
        Access::ReadOnly
    };
    // The first type counts, as in `long int`.
    words
        .iter()
        .find_map(|word| Parameter::from_builtin_type(word, access))
}
