//! OpenCL C as text: the differences that do not matter, and the comments that hide code.

use bstr::ByteSlice;
use regex::bytes::Captures;

use crate::{model::Bytes, text::pattern};

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// Without a BOM, and with every line ending in LF.
pub fn plain(text: &[u8]) -> Vec<u8> {
    text.strip_prefix(BOM).unwrap_or(text).replace("\r\n", "\n").replace("\r", "\n")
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

/// With spaces in place of comments. Offsets and line numbers stay.
pub fn without_comments(text: &[u8]) -> Vec<u8> {
    let comment_or_literal = pattern!(
        bytes r#"(?s-u)/\*.*?(?:\*/|\z)|//[^\n]*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"#
    );
    let blanked = comment_or_literal.replace_all(text, |found: &Captures| {
        let is_comment = found[0].starts_with(b"/");
        found[0]
            .iter()
            .map(|&byte| if is_comment && byte != b'\n' { b' ' } else { byte })
            .collect::<Vec<_>>()
    });
    blanked.into_owned()
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}
