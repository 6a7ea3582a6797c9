//! Rewrites the parts of OpenCL C that can hold private text: comments, and lines that name files.

use std::ops::Range;

use bstr::ByteSlice;

use crate::opencl_c::{
    directives::{Directive, directives},
    source,
};

/// A comment begins with `//` or `/*`.
const COMMENT_OPENER_LEN: usize = 2;

/// Returns what a line is to be replaced with.
pub type LineRewrite<'a> = &'a dyn Fn(&str) -> String;

pub fn rewrite_comments(code: &[u8], rewrite: LineRewrite) -> Vec<u8> {
    // The slashes that open a comment would otherwise be taken for the start of a path.
    let insides = source::comments(code).map(|span| span.start + COMMENT_OPENER_LEN..span.end);
    rewrite_spans(code, insides, rewrite)
}

pub fn rewrite_lines_that_name_files(code: &[u8], rewrite: LineRewrite) -> Vec<u8> {
    let spans = directives(code)
        .into_iter()
        .filter(names_a_file)
        .map(|directive| directive.span);
    rewrite_spans(code, spans, rewrite)
}

/// Returns what the two rewrites above must leave alone, with one space between its words.
pub fn significant_code(code: &[u8]) -> Vec<u8> {
    let without_file_names = rewrite_lines_that_name_files(code, &|_| String::new());
    bstr::join(" ", source::without_comments(&without_file_names).fields())
}

/// Accepts `#include`, `#line`, and `# 1 "file"` as a preprocessor writes it.
fn names_a_file(directive: &Directive) -> bool {
    let is_line_marker = directive.keyword == "line" || directive.keyword.parse::<u32>().is_ok();
    is_line_marker || directive.includes_a_file()
}

/// The spans must be in order, and must not overlap.
fn rewrite_spans(
    text: &[u8],
    spans: impl Iterator<Item = Range<usize>>,
    rewrite: LineRewrite,
) -> Vec<u8> {
    let mut rewritten = Vec::new();
    let mut copied_up_to = 0;
    for span in spans {
        rewritten.extend(&text[copied_up_to..span.start]);
        copied_up_to = span.end;
        rewritten.extend(rewrite_lines(&text[span], rewrite));
    }
    rewritten.extend(&text[copied_up_to..]);
    rewritten
}

/// Rewrites each line of any text. Bytes that are not UTF-8 stay as they are.
pub fn rewrite_lines(text: &[u8], rewrite: LineRewrite) -> Vec<u8> {
    let mut rewritten = Vec::new();
    for chunk in text.utf8_chunks() {
        for line in chunk.valid().split_inclusive('\n') {
            rewritten.extend(rewrite(line).as_bytes());
        }
        rewritten.extend(chunk.invalid());
    }
    rewritten
}
