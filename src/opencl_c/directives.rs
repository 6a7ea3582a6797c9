//! The lines of a source that are meant for the preprocessor.

use std::ops::Range;

use bstr::ByteSlice;

use super::source;
use crate::text::pattern;

pub struct Directive {
    /// Its place in the text, with the lines that a backslash joins to it.
    pub span: Range<usize>,
    /// Counted from 1.
    pub line: usize,
    /// `include`, `define`
    pub keyword: String,
    /// What follows the keyword, on one line and without comments.
    pub operand: String,
    /// It stands inside an `#if`.
    pub conditional: bool,
}

pub fn directives(text: &[u8]) -> Vec<Directive> {
    let directive = pattern!(
        bytes r"(?m-u)^(?:\xef\xbb\xbf)?[ \t\f\v]*(?:#|%:)((?:\\[ \t]*\r?\n|[^\n])*)"
    );
    let code = source::without_comments(text);
    let mut found: Vec<Directive> = Vec::new();
    let mut depth = 0_usize;
    for parts in directive.captures_iter(&code) {
        let span = parts.get_match().range();
        let (counted, line) = found
            .last()
            .map_or((0, 1), |last| (last.span.start, last.line));
        let joined = pattern!(bytes r"\\[ \t]*\r?\n").replace_all(&parts[1], b"");
        let joined = joined.trim_ascii().to_str_lossy();
        let (keyword, operand) = split_word(&joined);
        found.push(Directive {
            line: line + source::line_ends(&code[counted..span.start]),
            span,
            keyword: keyword.to_owned(),
            operand: operand.trim().to_owned(),
            conditional: depth > 0,
        });
        match keyword {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "endif" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    found
}

/// The identifier at the start, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(text.len()),
    )
}

impl Directive {
    pub fn includes_a_file(&self) -> bool {
        matches!(self.keyword.as_str(), "include" | "include_next" | "import")
    }

    /// What each `__has_include` in it asks for.
    pub fn probes(&self) -> impl Iterator<Item = &str> {
        let probe = pattern!(r"__has_include(?:_next)?\s*\(((?:[^()]|\([^()]*\))*)\)");
        probe
            .captures_iter(&self.operand)
            .filter_map(|found| Some(found.get(1)?.as_str().trim()))
    }
}

/// `"a.h"` or `<a.h>`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeaderName {
    pub path: String,
    pub quoted: bool,
}

impl HeaderName {
    pub fn parse(operand: &str) -> Option<Self> {
        let found = pattern!(r#"^(["<])([^">\x00]+)[">]"#).captures(operand)?;
        Some(Self {
            path: found[2].to_owned(),
            quoted: &found[1] == "\"",
        })
    }
}
