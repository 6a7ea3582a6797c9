//! Finds a pointer cast through which a kernel may break C's rules of aliasing.

use crate::{
    opencl_c::{lexer::Token, reachable::Item},
    text::pattern,
};

const QUALIFIERS: &[&str] = &[
    "const",
    "__const",
    "volatile",
    "restrict",
    "__restrict",
    "global",
    "__global",
    "local",
    "__local",
    "private",
    "__private",
    "constant",
    "__constant",
];

/// Returns the name in the first cast of a variable's memory to an unrelated type. A type that
/// a macro or a typedef names is taken to be unrelated to every other.
pub fn cast_to_other_type<'a, 'source>(item: &'a Item<'source>) -> Option<&'a Token<'source>> {
    let tokens: Vec<&Token> = item
        .tokens
        .iter()
        .filter(|token| !token.is_any(QUALIFIERS))
        .collect();
    for (index, window) in tokens.windows(3).enumerate() {
        let is_pointer_cast = window[0].is_word() && window[1].is("*") && window[2].is(")");
        if !is_pointer_cast {
            continue;
        }
        let variable = tokens[index + 3..].iter().find(|token| token.is_word())?;
        let own_type = declared_type(&tokens[..index], variable);
        if own_type.is_some_and(|own_type| !may_alias(own_type, window[0])) {
            return Some(variable);
        }
    }
    None
}

fn declared_type<'a>(tokens: &[&'a Token<'a>], variable: &Token) -> Option<&'a Token<'a>> {
    let first_use = tokens
        .iter()
        .position(|token| token.text == variable.text)?;
    let before = tokens[..first_use].iter().rfind(|token| !token.is("*"))?;
    before.is_word().then_some(before)
}

/// Bytes may alias anything. The sign and a vector's width make no difference.
fn may_alias(one: &Token, other: &Token) -> bool {
    let builtin = pattern!(bytes r"^u?(char|short|int|long|half|float|double)\d*$");
    let element = |name: &Token| builtin.replace(name.text, b"$1").into_owned();
    let elements = [element(one), element(other)];
    let is_untyped = |element: &Vec<u8>| element == b"char" || element == b"void";
    elements[0] == elements[1] || elements.iter().any(is_untyped)
}
