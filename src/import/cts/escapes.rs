//! Repairs the strings that the CTS does not escape.
//!
//! The CTS prints its command and its arguments between quotes as they are. So a Windows path makes
//! the file invalid JSON, or is read with control characters in it, as `.\test_basic.exe` is.

use regex::Captures;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::text::pattern;

/// Returns whether a file that starts with these bytes is laid out as the CTS writes it.
pub fn is_cts_file(start: &[u8]) -> bool {
    pattern!(bytes r#"^\s*\{\s*"cmd""#).is_match(start)
}

/// Escapes the lines of `cmd` and `args` where they are not valid JSON.
pub fn repair(file: &str) -> String {
    let line = pattern!(r#"(?mR)^(?<member>(?<key>[ \t]*"(?:cmd|args)": *)"(?<text>.*)"),[ \t]*$"#);
    let repaired = line.replace_all(file, |found: &Captures| {
        if is_valid_json_member(&found["member"]) {
            return found[0].to_owned();
        }
        let escaped_text = Value::from(&found["text"]);
        format!("{}{escaped_text},", &found["key"])
    });
    repaired.into_owned()
}

fn is_valid_json_member(member: &str) -> bool {
    let object = format!("{{{member}}}");
    serde_json::from_str::<IgnoredAny>(&object).is_ok()
}

/// Puts back the backslashes that were lost because they happened to begin valid JSON escapes.
pub fn restore_backslashes(text: &str) -> String {
    text.replace('\t', r"\t")
        .replace('\n', r"\n")
        .replace('\r', r"\r")
        .replace('\x08', r"\b")
        .replace('\x0c', r"\f")
}
