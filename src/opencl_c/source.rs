//! OpenCL C as text: the differences that do not matter, and the comments that hide code.

use std::ops::Range;

use bstr::ByteSlice;

use crate::{model::Bytes, text::pattern};

pub const BOM: &[u8] = b"\xef\xbb\xbf";

pub fn is_utf16(text: &[u8]) -> bool {
    text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff")
}

/// Without a BOM, and with every line ending in LF.
pub fn plain(text: &[u8]) -> Vec<u8> {
    text.strip_prefix(BOM)
        .unwrap_or(text)
        .replace("\r\n", "\n")
        .replace("\r", "\n")
}

/// [`plain`], without the blank lines around it; and how many of those stood before it.
pub fn tidy(text: &[u8]) -> (Bytes, usize) {
    let text = plain(text);
    let blank = &text[..text.len() - text.trim_ascii_start().len()];
    let first_line = blank.rfind_byte(b'\n').map_or(0, |end| end + 1);
    let mut code = text[first_line..].trim_ascii_end().to_vec();
    if !code.is_empty() {
        code.push(b'\n');
    }
    (Bytes(code), line_ends(blank))
}

pub fn line_ends(text: &[u8]) -> usize {
    text.find_iter("\n").count()
}

/// The places of the comments, with their `//` or `/*`.
pub fn comments(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let comment_or_literal = pattern!(
        bytes r#"(?s-u)/\*.*?(?:\*/|\z)|//[^\n]*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"#
    );
    let comments = comment_or_literal
        .find_iter(text)
        .filter(|it| it.as_bytes().starts_with(b"/"));
    comments.map(|comment| comment.range())
}

/// With spaces in place of comments. Offsets and line numbers stay.
pub fn without_comments(text: &[u8]) -> Vec<u8> {
    let mut blanked = text.to_vec();
    for comment in comments(text) {
        blanked[comment]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    blanked
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}
