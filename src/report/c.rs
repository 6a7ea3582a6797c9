//! Escapes text for C, so that what users and drivers wrote can never become code.

use std::fmt::Write;

use itertools::Itertools;

/// A literal or a comment is wrapped after this many bytes of its text.
const LINE_WIDTH: usize = 100;

const COMMENT_PREFIX: &str = " *";

/// Returns one string literal with exactly these bytes.
pub fn string(bytes: impl AsRef<[u8]>) -> String {
    let mut literal = String::from('"');
    for &byte in bytes.as_ref() {
        match byte {
            b'\n' => literal.push_str("\\n"),
            b'\r' => literal.push_str("\\r"),
            b'\t' => literal.push_str("\\t"),
            b'"' | b'\\' => literal.extend(['\\', byte.into()]),
            // Two question marks in a row may begin a trigraph.
            b'?' if literal.ends_with('?') => literal.push_str("\\?"),
            b' '..=b'~' => literal.push(byte.into()),
            // An octal escape ends after three digits. A hexadecimal one would swallow what follows.
            _ => write!(literal, "\\{byte:03o}").expect("a String takes any text"),
        }
    }
    literal + "\""
}

/// Returns adjacent string literals, indented, with one for each line of the text.
pub fn multiline_string(bytes: &[u8]) -> String {
    let indented_literal = |piece: &[u8]| format!("    {}", string(piece));
    if bytes.is_empty() {
        return indented_literal(bytes);
    }

    // Blank lines at the start share their literals. Each takes two characters, as `\n`.
    let blank_line_count = bytes.iter().take_while(|byte| **byte == b'\n').count();
    let (blank_lines, rest) = bytes.split_at(blank_line_count);
    let blank_pieces = blank_lines.chunks(LINE_WIDTH / 2);

    let lines = rest.split_inclusive(|byte| *byte == b'\n');
    let pieces = lines.flat_map(|line| line.chunks(LINE_WIDTH));
    blank_pieces.chain(pieces).map(indented_literal).join("\n")
}

/// Wraps prose for the inside of a block comment, in lines that begin with ` * `.
pub fn comment(text: &str) -> String {
    let mut lines = Vec::new();
    let mut line = String::from(COMMENT_PREFIX);

    for word in text.split_whitespace().map(escape_comment_word) {
        let has_words = line.len() > COMMENT_PREFIX.len();
        if has_words && line.len() + word.len() >= LINE_WIDTH {
            lines.push(line);
            line = String::from(COMMENT_PREFIX);
        }
        line.push(' ');
        line.push_str(word.trim_end());
    }

    lines.push(line);
    lines.join("\n")
}

/// Replaces invisible characters, and breaks up comment delimiters and trigraphs.
fn escape_comment_word(word: &str) -> String {
    let is_unsafe = |c: char| !c.is_ascii_graphic() && !c.is_alphanumeric();
    word.replace(is_unsafe, "-")
        .replace("*/", "* /")
        .replace("/*", "/ *")
        .replace("??", "? ? ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_cannot_be_ended_or_changed_by_its_text() {
        assert_eq!(string(b"\"\\???/\x001\xff\n"), r#""\"\\?\?\?/\0001\377\n""#);
    }

    #[test]
    fn a_comment_cannot_be_ended_by_its_text() {
        assert_eq!(comment("a */*/ b??/\n\u{202e}é"), " * a * / * / b? ? / -é");
    }
}
