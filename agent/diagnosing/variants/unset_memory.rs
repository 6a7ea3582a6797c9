//! Gives a value to the private and local memory that a kernel starts without.
//!
//! No driver has a switch for that, so code goes in after each declaration. A declaration that a
//! macro hides is missed.

use bstr::ByteSlice;

use super::insertions::{self, Insertion};
use crate::{
    model::{
        Bytes, Plan,
        plan::{Arg, BuildMethod, Launch},
    },
    opencl_c::{
        lexer::Token,
        statements::{Syntax, after_brackets},
    },
};

/// A statement with one of these words declares nothing, or nothing whose bytes can be set.
const NOT_FILLABLE: &[&str] = &[
    "return",
    "goto",
    "else",
    "do",
    "case",
    "typedef",
    "const",
    "constant",
    "__constant",
    "static",
    "extern",
    "event_t",
    "sampler_t",
];

/// Returns the Plan in which each such byte starts as `byte`.
pub fn with_unset_memory_filled(plan: &Plan, byte: u8) -> Plan {
    let mut filled = plan.clone();
    if plan.build.via == BuildMethod::Spirv {
        return filled;
    }
    for text in filled.build.texts_mut() {
        let syntax = Syntax::parse(text);
        let mut fills = variable_fills(&syntax, byte);
        for launch in plan.launches() {
            fills.extend(local_argument_fill(&syntax, launch, byte));
        }
        *text = Bytes(insertions::apply(text, fills));
    }
    filled
}

fn variable_fills(syntax: &Syntax, byte: u8) -> Vec<Insertion> {
    let mut fills = Vec::new();
    let blocks_in_functions = syntax.blocks().into_iter().skip(1);
    for statement in blocks_in_functions.flatten() {
        let tokens = syntax.tokens_of(statement);
        let is_local = tokens
            .iter()
            .any(|token| token.is_any(&["local", "__local"]));
        let end = syntax.span(statement.tokens.clone()).end;
        for name in unset_variables(tokens) {
            let address = format!("&{name}");
            let size = format!("sizeof({name})");
            let code = if is_local {
                local_fill(&address, &size, byte)
            } else {
                fill("__private", &address, &size, byte)
            };
            fills.push(Insertion::new(end, code));
        }
    }
    fills
}

/// Returns the names that a statement declares without a value. Pointers are left out.
fn unset_variables(statement: &[Token]) -> Vec<String> {
    let Some((semicolon, tokens)) = statement.split_last() else {
        return Vec::new();
    };
    let word_count = tokens.iter().take_while(|token| token.is_word()).count();
    let is_unfillable = |token: &Token| token.is_any(NOT_FILLABLE);
    if !semicolon.is(";") || word_count < 2 || tokens[..word_count].iter().any(is_unfillable) {
        return Vec::new();
    }
    // The words before a star are all of the type.
    if tokens.get(word_count).is_some_and(|token| token.is("*")) {
        return Vec::new();
    }

    let mut names = Vec::new();
    let mut start = word_count - 1;
    while start < tokens.len() {
        let mut end = start + 1;
        let mut is_unset = tokens[start].is_word();
        while end < tokens.len() && !tokens[end].is(",") {
            is_unset &= tokens[end].is("[");
            end = after_brackets(tokens, end);
        }
        if is_unset {
            names.push(tokens[start].text.to_str_lossy().into_owned());
        }
        start = end + 1;
    }
    names
}

fn local_argument_fill(syntax: &Syntax, launch: &Launch, byte: u8) -> Option<Insertion> {
    let parameters = syntax.parameters(&launch.kernel)?;
    let mut code = String::new();
    for (arg, parameter) in launch.args.iter().zip(&parameters) {
        if let Arg::Local(size) = arg {
            let tokens = &syntax.tokens[parameter.clone()];
            let name = tokens.iter().rfind(|token| token.is_word())?;
            code += &local_fill(&name.text.to_str_lossy(), &size.to_string(), byte);
        }
    }

    let after_parameters = &syntax.tokens[parameters.last()?.end..];
    let body = after_parameters.iter().find(|token| token.is("{"))?;
    Some(Insertion::new(body.span.end, code))
}

fn local_fill(address: &str, size: &str, byte: u8) -> String {
    let fill = fill("__local", address, size, byte);
    format!(
        " if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0){fill} barrier(CLK_LOCAL_MEM_FENCE);"
    )
}

fn fill(address_space: &str, address: &str, size: &str, byte: u8) -> String {
    format!(
        " for (uint clmatrix_i = 0; clmatrix_i < {size}; clmatrix_i++) \
         (({address_space} uchar *){address})[clmatrix_i] = {byte};"
    )
}

#[test]
fn only_variables_without_a_value_are_found() {
    let found = |statement: &str| {
        let syntax = Syntax::parse(statement.as_bytes());
        unset_variables(&syntax.tokens).join(" ")
    };
    assert_eq!(found("unsigned int a, b = f(1, 2), c[2][N], *p;"), "a c");
    assert_eq!(found("__local float4 tile[8];"), "tile");
    assert_eq!(found("struct point p = {1, 2}, q;"), "q");
    for statement in [
        "return x;",
        "x = y, z;",
        "f(a, b);",
        "global int *p;",
        "break;",
    ] {
        assert_eq!(found(statement), "", "{statement}");
    }
}
