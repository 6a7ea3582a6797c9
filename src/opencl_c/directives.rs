//! The lines of a source that are meant for the preprocessor.

use std::ops::Range;

use bstr::ByteSlice;

use super::{
    lexer::{self, Token},
    source,
};
use crate::text::pattern;

pub struct Directive {
    /// Its place in the source, from the start of its first line to the end of its last.
    pub span: Range<usize>,
    /// The first line of a source is 1.
    pub line: usize,
    /// The word after the `#`, such as `include`.
    pub keyword: String,
    /// What follows the keyword, on one line and without comments.
    pub operand: String,
    /// Whether it stands inside an `#if`.
    pub is_conditional: bool,
}

pub fn directives(text: &[u8]) -> Vec<Directive> {
    let mut directives = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for token in lexer::tokens(text).filter(Token::is_directive) {
        let start = source::line_start(text, token.span.start);
        line += source::count_line_ends(&text[counted_to..start]);
        counted_to = start;

        let content = content_on_one_line(&token);
        let keyword = leading_word(&content);
        directives.push(Directive {
            span: start..token.span.end,
            line,
            keyword: keyword.to_owned(),
            operand: content[keyword.len()..].trim().to_owned(),
            is_conditional: token.is_conditional,
        });
    }
    directives
}

/// Returns what follows the `#`, without comments.
fn content_on_one_line(directive: &Token) -> String {
    let code = source::without_comments(directive.text);
    let joined = pattern!(bytes r"\\[ \t]*\r?\n").replace_all(&code, b"");
    let line = joined.to_str_lossy().replace('\n', " ");
    let hash = if line.starts_with('#') { "#" } else { "%:" };
    line[hash.len()..].trim().to_owned()
}

/// Returns the name or number at the start of the text, which is empty if there is none.
pub fn leading_word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    &text[..end.unwrap_or(text.len())]
}

impl Directive {
    pub fn includes_a_file(&self) -> bool {
        matches!(self.keyword.as_str(), "include" | "include_next" | "import")
    }

    /// Returns the name of the macro, if this is a `#define`.
    pub fn defined_macro(&self) -> Option<&str> {
        if self.keyword == "define" {
            Some(leading_word(&self.operand))
        } else {
            None
        }
    }

    /// Returns what each `__has_include` in it asks for.
    pub fn has_include_operands(&self) -> impl Iterator<Item = &str> {
        let call = pattern!(r"__has_include(?:_next)?\s*\(((?:[^()]|\([^()]*\))*)\)");
        call.captures_iter(&self.operand).map(|found| {
            let (_, [operand]) = found.extract();
            operand.trim()
        })
    }
}

/// Finds the first `#error` with this message inside an `#if`. Returns the condition of the
/// innermost `#if` around it, joined with those of its `#elif`s that come before the `#error`.
pub fn conditions_around_error(text: &[u8], message: &str) -> Option<String> {
    let mut open_conditions: Vec<String> = Vec::new();
    for directive in directives(text) {
        match (directive.keyword.as_str(), open_conditions.last_mut()) {
            ("if" | "ifdef" | "ifndef", _) => open_conditions.push(directive.operand),
            ("elif" | "elifdef" | "elifndef", Some(conditions)) => {
                conditions.push(' ');
                conditions.push_str(&directive.operand);
            }
            ("endif", _) => {
                open_conditions.pop();
            }
            ("error", Some(_)) if is_error_with_message(&directive, text, message) => {
                return open_conditions.pop();
            }
            _ => {}
        }
    }
    None
}

/// A compiler may quote the line of an `#error` with or without its comments.
fn is_error_with_message(error: &Directive, text: &[u8], message: &str) -> bool {
    let line = text[error.span.clone()].trim_ascii_end();
    error.operand == message
        || (message.starts_with(&error.operand) && line.ends_with(message.as_bytes()))
}

/// The `"a.h"` or `<a.h>` of an `#include`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeaderName {
    pub path: String,
    pub is_quoted: bool,
}

impl HeaderName {
    pub fn parse(operand: &str) -> Option<Self> {
        let found = pattern!(r#"^(["<])([^">\x00]+)[">]"#).captures(operand)?;
        let (_, [opening, path]) = found.extract();
        Some(Self {
            path: path.to_owned(),
            is_quoted: opening == "\"",
        })
    }
}
