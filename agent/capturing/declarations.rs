//! Says what a kernel's parameters are, from the driver's words or else from the source.

use std::collections::HashMap;

use bstr::ByteSlice;
use itertools::Itertools;

use crate::{
    agent::interposer::shared::messages::LaunchCall,
    model::plan::{
        Build, BuildMethod, ValueType,
        preprocessor::{self, OptionKind},
    },
    opencl_c::{directives::directives, kernels::kernels, lexer, source},
    text::pattern,
};

/// Macros and typedefs are followed this deep.
const MAX_ALIAS_DEPTH: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Declaration {
    pub kind: Kind,
    /// This is the type of a value, or that to which a pointer points, if it is one of OpenCL C's own.
    pub value_type: Option<ValueType>,
    pub is_read_only: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// The parameter is a value, or something that a macro hides.
    #[default]
    Other,
    BufferPointer,
    LocalPointer,
    /// The parameter is an image, a sampler, a pipe or a queue.
    Object,
}

/// Returns one declaration for each argument of the launch.
pub fn declarations(build: &Build, call: &LaunchCall) -> Vec<Declaration> {
    let unknown = vec![Declaration::default(); call.arguments.len()];
    let texts = match build.via {
        BuildMethod::Spirv => Vec::new(),
        BuildMethod::Source | BuildMethod::Link => build.texts().collect(),
    };
    let mut aliases = Aliases::default();
    for text in &texts {
        aliases.read_source(text);
    }
    aliases.read_options(&build.options);

    let parse_all = |parameters: &[String]| {
        let parsed = parameters.iter().map(|text| parse(&aliases.expand(text)));
        parsed.collect_vec()
    };
    if let Some(parameters) = &call.declarations {
        return parse_all(parameters);
    }
    // Each branch of an `#if` may define the kernel in its own way.
    texts
        .iter()
        .flat_map(|text| kernels(text))
        .filter(|kernel| kernel.name == call.kernel && kernel.parameters.len() == unknown.len())
        .map(|kernel| parse_all(&kernel.parameters))
        .all_equal_value()
        .unwrap_or(unknown)
}

/// Says whether the program has a variable that keeps its value from one launch to the next.
pub fn has_global_variable(build: &Build) -> bool {
    // Only later languages have such variables, so the same words in a dead branch do not count.
    let may_have_one = pattern!(r"-cl-std=CL(?:[2-9]|C\+\+)").is_match(&build.options);
    may_have_one && build.texts().any(|text| declares_global_variable(text))
}

fn declares_global_variable(text: &[u8]) -> bool {
    let mut depth = 0_usize;
    let mut has_global = false;
    let mut is_no_variable = false;
    for token in lexer::tokens(text) {
        if depth == 0 {
            has_global |= token.is_any(&["global", "__global"]);
            is_no_variable |= token.is_any(&["typedef", "const", "("]);
            if token.is_any(&["=", ";"]) && has_global && !is_no_variable {
                return true;
            }
            if token.is_any(&[";", "{"]) {
                has_global = false;
                is_no_variable = false;
            }
        }
        if token.is_any(&["(", "{"]) {
            depth += 1;
        } else if token.is_any(&[")", "}"]) {
            depth = depth.saturating_sub(1);
        }
    }
    false
}

fn parse(declaration: &str) -> Declaration {
    let is_pointer = declaration.contains(['*', '[']);
    // What follows a star says nothing of the memory, as in `int *const`.
    let type_text = declaration.split(['*', '[']).next().unwrap_or_default();
    let words = pattern!(r"\w+")
        .find_iter(type_text)
        .map(|word| word.as_str().trim_start_matches("__"))
        .collect_vec();
    let has_any = |keywords: &[&str]| words.iter().any(|word| keywords.contains(word));
    let is_image = |word: &&str| pattern!(r"^image[123]d\w*_t$").is_match(word);

    let kind = if is_pointer && has_any(&["local"]) {
        Kind::LocalPointer
    } else if is_pointer && has_any(&["global", "constant"]) {
        Kind::BufferPointer
    } else if has_any(&["sampler_t", "queue_t", "pipe"]) || words.iter().any(is_image) {
        Kind::Object
    } else {
        Kind::Other
    };

    let type_name = words.iter().find(|word| word.parse::<ValueType>().is_ok());
    let value_type = match (type_name, has_any(&["unsigned"])) {
        (Some(name), true) => format!("u{name}").parse().ok(),
        (Some(name), false) => name.parse().ok(),
        (None, true) => "uint".parse().ok(),
        (None, false) => None,
    };
    Declaration {
        kind,
        value_type,
        is_read_only: match kind {
            Kind::BufferPointer => has_any(&["const", "constant"]),
            _ => has_any(&["read_only"]),
        },
    }
}

/// What each macro or typedef stands for. That is `None` if it has several meanings.
#[derive(Default)]
struct Aliases(HashMap<String, Option<String>>);

impl Aliases {
    fn read_source(&mut self, text: &[u8]) {
        for directive in directives(text) {
            if let Some(name) = directive.defined_macro() {
                self.add(name, &directive.operand[name.len()..]);
            }
        }
        let typedef = pattern!(bytes r"(?-u)\btypedef\s+([\w\s]+?)\s+(\w+)\s*;");
        for found in typedef.captures_iter(&source::without_comments(text)) {
            self.add(&found[2].to_str_lossy(), &found[1].to_str_lossy());
        }
    }

    fn add(&mut self, name: &str, meaning: &str) {
        let meaning = Some(meaning.trim().to_owned());
        let known = self.0.entry(name.to_owned()).or_insert(meaning.clone());
        if *known != meaning {
            *known = None;
        }
    }

    /// A source that defines the same macro does so only in the option's absence.
    fn read_options(&mut self, options: &str) {
        for option in preprocessor::options(options) {
            if option.kind == OptionKind::Macro
                && let Some((name, meaning)) = option.value.split_once('=')
            {
                self.0.insert(name.to_owned(), Some(meaning.to_owned()));
            }
        }
    }

    fn expand(&self, declaration: &str) -> String {
        let is_plain = |meaning: &&String| meaning.len() < 64 && !meaning.contains('(');
        let mut text = declaration.to_owned();
        for _ in 0..MAX_ALIAS_DEPTH {
            let expanded = pattern!(r"\w+").replace_all(&text, |word: &regex::Captures| {
                let meaning = self.0.get(&word[0]).and_then(Option::as_ref);
                meaning
                    .filter(is_plain)
                    .cloned()
                    .unwrap_or(word[0].to_owned())
            });
            // A macro that names itself several times would grow without need.
            if expanded.len() > 1024 {
                break;
            }
            text = expanded.into_owned();
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_variable_outside_functions_outlasts_a_launch() {
        assert!(declares_global_variable(b"void f() {} global int a[2];"));
        let none = b"typedef global int *P; global int *f(global int *p); \
            const global int c = 1; struct S { global int *p; }; void g() { global int *q = 0; }";
        assert!(!declares_global_variable(none));
    }

    #[test]
    fn a_type_is_followed_through_macros_and_typedefs_that_have_one_meaning() {
        let mut aliases = Aliases::default();
        aliases.read_source(
            b"typedef T real;\n#if A\n#define U int\n#else\n#define U float\n#endif\n",
        );
        aliases.read_options("-D T=float4");
        let summary = |text: &str| {
            let parsed = parse(&aliases.expand(text));
            let name = parsed
                .value_type
                .map_or("?".into(), |name| name.to_string());
            format!("{:?} {name} {}", parsed.kind, parsed.is_read_only)
        };

        assert_eq!(
            summary("__global const real *p"),
            "BufferPointer float4 true"
        );
        assert_eq!(summary("global U *const p"), "BufferPointer ? false");
        assert_eq!(
            summary("local unsigned char p[]"),
            "LocalPointer uchar false"
        );
        assert_eq!(summary("const unsigned n"), "Other uint false");
        assert_eq!(summary("__read_only image2d_t in"), "Object ? true");
    }
}
