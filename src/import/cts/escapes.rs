//! The CTS prints its command and its arguments between quotes without escaping them. So a path
//! of Windows makes the file invalid JSON, or reads as control characters: `.\test_basic.exe`.

use regex::Captures;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::text::pattern;

/// Whether a file that starts so is laid out as the CTS writes it.
pub fn is_cts_file(start: &[u8]) -> bool {
    pattern!(bytes r#"^\s*\{\s*"cmd""#).is_match(start)
}

/// Escapes the lines of `cmd` and `args` where they are not JSON.
pub fn repair(file: &str) -> String {
    let line = pattern!(r#"(?mR)^(?<member>(?<key>[ \t]*"(?:cmd|args)": *)"(?<text>.*)"),[ \t]*$"#);
    let repaired = line.replace_all(file, |found: &Captures| {
        if serde_json::from_str::<IgnoredAny>(&format!("{{{}}}", &found["member"])).is_ok() {
            return found[0].to_owned();
        }
        format!("{}{},", &found["key"], Value::from(&found["text"]))
    });
    repaired.into_owned()
}

/// Puts back the backslashes that happened to be valid escapes.
pub fn as_typed(text: &str) -> String {
    let escapes = [
        ('\t', r"\t"),
        ('\n', r"\n"),
        ('\r', r"\r"),
        ('\x08', r"\b"),
        ('\x0c', r"\f"),
    ];
    let mut typed = text.to_owned();
    for (control, escape) in escapes {
        typed = typed.replace(control, escape);
    }
    typed
}
