//! The kernels that a source defines, as far as that shows without a preprocessor.

use bstr::ByteSlice;
use itertools::Itertools;

use super::{
    lexer::{self, Token},
    statements::after_brackets,
};
use crate::model::plan::{Build, BuildMethod};

pub const KERNEL_KEYWORDS: &[&str] = &["kernel", "__kernel"];

pub struct Kernel {
    pub name: String,
    /// The declaration of each, such as `global int *values`, without attributes and comments.
    pub parameters: Vec<String>,
    /// The sizes in `reqd_work_group_size`, where those are three plain numbers.
    pub group_size: Option<[usize; 3]>,
    /// Whether it stands inside an `#if`.
    pub is_conditional: bool,
}

pub fn kernels(source: &[u8]) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    // A function's head is all that comes before its `{`, back to the last statement or directive.
    let mut head = Vec::new();
    for token in lexer::tokens(source).filter(|token| !token.is_comment()) {
        if token.is("{") {
            kernels.extend(kernel_of_head(&head));
        }
        if token.is_directive() || token.is_any(&["{", "}", ";"]) {
            head.clear();
        } else {
            head.push(token);
        }
    }
    kernels
}

fn kernel_of_head(whole_head: &[Token]) -> Option<Kernel> {
    let head = without_attributes(whole_head);
    let keyword = head
        .iter()
        .position(|token| token.is_any(KERNEL_KEYWORDS))?;
    let signature = &head[keyword + 1..];

    let open = signature.iter().position(|token| token.is("("))?;
    let name = signature[..open].last()?;
    let (close, parameters) = signature[open + 1..].split_last()?;
    if !name.is_word() || !close.is(")") {
        return None;
    }

    Some(Kernel {
        name: name.text.to_str_lossy().into_owned(),
        parameters: parameters
            .split(|token| token.is(","))
            .map(spelling)
            .filter(|declaration| !declaration.is_empty() && declaration != "void")
            .collect(),
        group_size: required_group_size(whole_head),
        is_conditional: name.is_conditional,
    })
}

fn without_attributes<'a, 'source>(tokens: &'a [Token<'source>]) -> Vec<&'a Token<'source>> {
    let mut kept = Vec::new();
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        index += 1;
        if token.is("__attribute__") {
            index = after_brackets(tokens, index);
        } else {
            kept.push(token);
        }
    }
    kept
}

/// Writes the tokens out, with one space wherever the source has anything between two of them.
fn spelling(tokens: &[&Token]) -> String {
    let mut text = String::new();
    let mut last_end = None;
    for token in tokens {
        if last_end.is_some_and(|end| end < token.span.start) {
            text.push(' ');
        }
        text += &token.text.to_str_lossy();
        last_end = Some(token.span.end);
    }
    text
}

fn required_group_size(head: &[Token]) -> Option<[usize; 3]> {
    let name = head
        .iter()
        .position(|token| token.is("reqd_work_group_size"))?;
    let [_open, x, comma, y, second_comma, z, close] = head[name + 1..].iter().next_array()?;
    if !comma.is(",") || !second_comma.is(",") || !close.is(")") {
        return None;
    }
    let number = |token: &Token| token.text.to_str().ok()?.parse().ok();
    Some([number(x)?, number(y)?, number(z)?])
}

/// Whether a kernel of that name is written out in the sources, outside any `#if`.
pub fn is_surely_defined(build: &Build, name: &str) -> bool {
    if build.via == BuildMethod::Spirv {
        return build.source.contains_str(format!("{name}\0"));
    }
    build
        .texts()
        .flat_map(|text| kernels(text))
        .any(|kernel| kernel.name == name && !kernel.is_conditional)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_definitions_count_wherever_their_attributes_stand() {
        let text = b"kernel void declared(int a);\n// kernel void hidden() {}\n\
            #define MAKE kernel void made() {}\n\
            __attribute__((reqd_work_group_size(4, 2, 1))) __kernel void first(global int *v) { f(v); }\n\
            #ifdef A\nkernel void __attribute__((vec_type_hint(int))) second()\n{}\n#endif\n\
            void kernel_like(int kernel_size) {}\nkernel void third() {}";
        let found: Vec<_> = kernels(text)
            .into_iter()
            .map(|kernel| (kernel.name, kernel.group_size, kernel.is_conditional))
            .collect();
        let expected = [
            ("first", Some([4, 2, 1]), false),
            ("second", None, true),
            ("third", None, false),
        ];
        assert_eq!(
            found,
            expected.map(|(name, size, conditional)| (name.into(), size, conditional))
        );
    }

    #[test]
    fn parameters_lose_their_attributes_and_comments() {
        let text = b"constant char s[] = \"kernel void quoted() {\";\n\
            kernel void k(global  int *v /* a, b */,\n float __attribute__((aligned(8))) x) {}";
        let found = kernels(text);
        assert_eq!(found.len(), 1);
        assert_eq!(found[0].parameters, ["global int *v", "float x"]);
    }
}
