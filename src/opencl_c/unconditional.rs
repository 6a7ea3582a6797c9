//! The part of a source that every compiler reads, whatever its macros are.

use bstr::ByteSlice;

use super::{
    lexer::{self, Token, TokenKind},
    source,
};
use crate::{
    model::plan::{Build, BuildMethod},
    text::pattern,
};

/// Returns a source without comments, macro definitions and all that stands inside an `#if`.
/// Each string and each character becomes `""`.
pub fn code(text: &[u8]) -> String {
    let joined = source::normalised(text).replace("\\\n", "");
    let left_out = lexer::tokens(&joined)
        .filter(may_go_unread)
        .map(|token| token.span);
    let code = source::without_comments(&source::blanked(&joined, left_out));
    with_empty_quotes(&code).to_str_lossy().into_owned()
}

fn may_go_unread(token: &Token) -> bool {
    let is_about_macros = token
        .directive_keyword()
        .is_some_and(|keyword| keyword.is_any(&["if", "ifdef", "ifndef", "endif", "define"]));
    token.is_conditional || is_about_macros
}

fn with_empty_quotes(code: &[u8]) -> Vec<u8> {
    let mut emptied = Vec::new();
    let mut copied_to = 0;
    for quoted in lexer::raw_tokens(code).filter(|token| token.kind == TokenKind::Quoted) {
        emptied.extend(&code[copied_to..quoted.span.start]);
        emptied.extend(b"\"\"");
        copied_to = quoted.span.end;
    }
    emptied.extend(&code[copied_to..]);
    emptied
}

/// Returns the [`code`] of each unit that a build compiles. A header may never be included, so
/// it is left out.
pub fn code_of_build(build: &Build) -> String {
    if build.via == BuildMethod::Spirv {
        return String::new();
    }
    std::iter::once(&build.source)
        .chain(&build.units)
        .chain(&build.library)
        .map(|unit| code(unit) + "\n")
        .collect()
}

/// Returns the extensions that the pragmas in this [`code`] enable.
pub fn enabled_extensions(code: &str) -> impl Iterator<Item = &str> {
    let pragma = pattern!(r"#\s*pragma\s+OPENCL\s+EXTENSION\s+(cl\w+)\s*:\s*enable");
    pragma.captures_iter(code).map(|found| {
        let (_, [extension]) = found.extract();
        extension
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_every_compiler_reads_is_left() {
        let text = "a // b\r\n#ifdef C\nd\n# if E\n#endif\nf\n#endif\n#define G \\\n h\n\
                    #pragma i\nj(\"k\"); /* l */";
        let code = super::code(text.as_bytes());
        assert_eq!(
            Vec::from_iter(code.split_whitespace()),
            ["a", "#pragma", "i", "j(\"\");"]
        );
    }
}
