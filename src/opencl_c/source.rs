//! OpenCL C as text: the differences that do not matter, and the comments that hide code.

use std::ops::Range;

use bstr::ByteSlice;

use super::lexer::{self, Token};
use crate::model::Bytes;

/// The byte order mark that some editors put before UTF-8.
pub const BOM: &[u8] = b"\xef\xbb\xbf";

pub fn is_utf16(text: &[u8]) -> bool {
    text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff")
}

/// Removes a byte order mark, and ends every line in LF.
pub fn normalised(text: &[u8]) -> Vec<u8> {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    text.replace("\r\n", "\n").replace("\r", "\n")
}

/// A normalised source without the blank lines around it.
pub struct TidySource {
    pub code: Bytes,
    pub blank_lines_before: usize,
}

pub fn tidy(text: &[u8]) -> TidySource {
    let text = normalised(text);
    let leading_space = &text[..text.len() - text.trim_ascii_start().len()];

    // The first line of code keeps its indentation.
    let mut code = text[line_start(&text, leading_space.len())..]
        .trim_ascii_end()
        .to_vec();
    if !code.is_empty() {
        code.push(b'\n');
    }
    TidySource {
        code: Bytes(code),
        blank_lines_before: count_line_ends(leading_space),
    }
}

pub fn is_tidy(text: &[u8]) -> bool {
    *tidy(text).code == *text
}

pub fn count_line_ends(text: &[u8]) -> usize {
    text.find_iter("\n").count()
}

/// Returns the offset at which the line that holds this offset starts.
pub fn line_start(text: &[u8], offset: usize) -> usize {
    match text[..offset].rfind_byte(b'\n') {
        Some(line_end) => line_end + 1,
        None => 0,
    }
}

/// Returns the places of the comments, with their `//` or `/*`.
pub fn comments(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    lexer::raw_tokens(text)
        .filter(Token::is_comment)
        .map(|comment| comment.span)
}

/// Puts spaces in place of comments. Offsets and line numbers stay.
pub fn without_comments(text: &[u8]) -> Vec<u8> {
    blanked(text, comments(text))
}

/// Puts spaces in place of the spans. Offsets and line numbers stay.
pub fn blanked(text: &[u8], spans: impl IntoIterator<Item = Range<usize>>) -> Vec<u8> {
    let mut blanked = text.to_vec();
    for span in spans {
        for byte in &mut blanked[span] {
            if *byte != b'\n' {
                *byte = b' ';
            }
        }
    }
    blanked
}

pub fn is_identifier(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_allowed)
}
