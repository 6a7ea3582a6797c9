//! OpenCL C as text: the differences that do not matter, and the comments that hide code.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};

use crate::model::{
    Bytes,
    plan::{Build, Via},
};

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
    static COMMENT_OR_LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s-u)/\*.*?(?:\*/|\z)|//[^\n]*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"#)
            .expect("a valid pattern")
    });
    let blanked = COMMENT_OR_LITERAL.replace_all(text, |found: &Captures| {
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

/// Whether a kernel of that name is written out in the sources, outside any `#if`.
pub fn surely_defines_kernel(build: &Build, name: &str) -> bool {
    if build.via == Via::Spirv {
        return build.source.contains_str(format!("{name}\0"));
    }
    let name = regex::escape(name);
    let pattern = format!(
        r"(?m)^\s*#\s*(?:(if)|(endif))|\b(?:__)?kernel\b[^;{{}}#]*?\b{name}\s*\([^;{{]*\{{"
    );
    let Ok(pattern) = Regex::new(&pattern) else { return false };
    build.texts().any(|text| {
        let mut depth = 0;
        pattern.captures_iter(&without_comments(text)).any(|found| {
            depth += i32::from(found.get(1).is_some()) - i32::from(found.get(2).is_some());
            depth == 0 && found.get(1).or(found.get(2)).is_none()
        })
    })
}
