//! Writes values as C, so that text from users and drivers stays text.

use std::fmt::Write;

use itertools::Itertools;

/// How many characters of a literal or a comment stand on one line.
const WIDTH: usize = 100;

/// One string literal with exactly these bytes.
pub fn string(bytes: impl AsRef<[u8]>) -> String {
    let mut literal = String::from('"');
    for &byte in bytes.as_ref() {
        match byte {
            b'\n' => literal.push_str("\\n"),
            b'\r' => literal.push_str("\\r"),
            b'\t' => literal.push_str("\\t"),
            b'"' | b'\\' => literal.extend(['\\', byte.into()]),
            // Two in a row may begin a trigraph.
            b'?' if literal.ends_with('?') => literal.push_str("\\?"),
            b' '..=b'~' => literal.push(byte.into()),
            // An octal escape ends after three digits, where a hexadecimal one would swallow what follows.
            _ => write!(literal, "\\{byte:03o}").expect("a String takes any text"),
        }
    }
    literal + "\""
}

/// Adjacent literals, indented, one for each line of the text.
pub fn lines(bytes: &[u8]) -> String {
    let (blank, rest) = bytes.split_at(bytes.iter().take_while(|byte| **byte == b'\n').count());
    let lines = rest
        .split_inclusive(|byte| *byte == b'\n')
        .flat_map(|line| line.chunks(WIDTH));
    let pieces = blank
        .chunks(WIDTH / 2)
        .chain(lines)
        .chain(bytes.is_empty().then_some(bytes));
    pieces
        .map(|piece| format!("    {}", string(piece)))
        .join("\n")
}

/// Prose for the inside of a block comment, in lines that begin with ` * `.
pub fn comment(text: &str) -> String {
    let mut lines = vec![String::from(" *")];
    for word in text.split_whitespace() {
        let word = word.replace(|c: char| !c.is_ascii_graphic() && !c.is_alphanumeric(), "-");
        let word = word
            .replace("*/", "* /")
            .replace("/*", "/ *")
            .replace("??", "? ? ");
        if lines
            .last()
            .is_some_and(|line| line.len() > 2 && line.len() + word.len() >= WIDTH)
        {
            lines.push(" *".into());
        }
        lines
            .last_mut()
            .expect("never empty")
            .extend([" ", word.trim_end()]);
    }
    lines.join("\n")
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
