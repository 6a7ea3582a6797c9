//! Gives a known definition to what each driver defines in its own way.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::insertions::{self, Insertion};
use crate::{
    model::{Bytes, Plan, plan::BuildMethod},
    opencl_c::{
        lexer::{self, Token},
        signatures::macro_names,
    },
    text::pattern,
};

const PREFIX: &str = "clmatrix_";

/// The built-ins are open for operands beyond 24 bits, for a NaN, and for crossed bounds. These two
/// sets of definitions agree on all other operands.
const BUILTIN_DEFINITIONS: [&str; 2] = [
    "#define clmatrix_mul24(x, y) ((x) * (y))
#define clmatrix_mad24(x, y, z) (clmatrix_mul24(x, y) + (z))
#define clmatrix_min(x, y) ((y) < (x) ? (y) : (x))
#define clmatrix_max(x, y) ((x) < (y) ? (y) : (x))
#define clmatrix_clamp(x, low, high) clmatrix_min(clmatrix_max(x, low), high)
#line 1
",
    "#define clmatrix_mul24(x, y) (((x) << 8 >> 8) * ((y) << 8 >> 8))
#define clmatrix_mad24(x, y, z) (clmatrix_mul24(x, y) + (z))
#define clmatrix_min(x, y) ((x) < (y) ? (x) : (y))
#define clmatrix_max(x, y) ((y) < (x) ? (x) : (y))
#define clmatrix_clamp(x, low, high) clmatrix_max(clmatrix_min(x, high), low)
#line 1
",
];

/// Whether a variant's conditions find the features and vendors that they ask about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DriverMacros {
    AllUndefined,
    AllDefined,
}

/// Returns two Plans that differ only where a built-in gets operands for which it is open.
pub fn with_each_definition_of_builtins(plan: &Plan) -> [Plan; 2] {
    let builtins = ["mul24", "mad24", "min", "max", "clamp"];
    BUILTIN_DEFINITIONS.map(|definitions| {
        with_renamed(plan, definitions, |source| {
            let tokens = lexer::raw_tokens(source);
            tokens.filter(|token| token.is_any(&builtins)).collect()
        })
    })
}

/// Returns the Plan whose `#if`s go the same way on every driver.
pub fn with_driver_macros(plan: &Plan, macros: DriverMacros) -> Plan {
    let mut names = HashSet::new();
    for text in plan.build.texts() {
        names.extend(
            driver_macros_in_conditions(text)
                .iter()
                .map(|token| token.text),
        );
    }

    let mut prelude = String::new();
    for name in names.into_iter().map(ByteSlice::to_str_lossy) {
        if name.starts_with("__OPENCL_") {
            prelude += &format!("#define {PREFIX}{name} 120\n");
        } else if macros == DriverMacros::AllDefined {
            prelude += &format!("#define {PREFIX}{name} 1\n");
        }
    }
    with_renamed(
        plan,
        &format!("{prelude}#line 1\n"),
        driver_macros_in_conditions,
    )
}

fn driver_macros_in_conditions(source: &[u8]) -> Vec<Token<'_>> {
    let of_driver = pattern!(bytes r"^(cl_|__|FP_FAST_FMA|CL_VERSION_[23])");
    let is_condition = |line: &Token| {
        let keyword = line.directive_keyword();
        keyword.is_some_and(|keyword| keyword.is_any(&["if", "ifdef", "ifndef", "elif"]))
    };

    let mut found = Vec::new();
    for line in lexer::tokens(source).filter(is_condition) {
        for mut token in lexer::raw_tokens(line.text) {
            if token.is_word()
                && of_driver.is_match(token.text)
                && !token.text.starts_with(b"__has_")
            {
                token.span = line.span.start + token.span.start..line.span.start + token.span.end;
                found.push(token);
            }
        }
    }
    found
}

/// Prefixes the names that `find` returns, unless the application defines them itself.
fn with_renamed(plan: &Plan, prelude: &str, find: impl Fn(&[u8]) -> Vec<Token<'_>>) -> Plan {
    let mut renamed = plan.clone();
    if plan.build.via == BuildMethod::Spirv {
        return renamed;
    }
    let own_macros = macro_names(&plan.build);
    for text in renamed.build.texts_mut() {
        let mut names = find(text);
        names.retain(|name| !own_macros.contains(&*name.text.to_str_lossy()));
        if names.is_empty() {
            continue;
        }
        let prefix = |name: &Token| Insertion::new(name.span.start, PREFIX.to_owned());
        let edited = insertions::apply(text, names.iter().map(prefix).collect());
        *text = Bytes([prelude.as_bytes(), &edited].concat());
    }
    renamed
}
