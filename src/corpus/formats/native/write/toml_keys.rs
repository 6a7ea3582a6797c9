//! Writes TOML that can stand inside a C comment.

use std::fmt::Display;

use itertools::Itertools;
use serde::Serialize;
use toml::Value;

/// A key with one of these values says nothing, so [`TomlKeys::with`] leaves it out.
const EMPTY_VALUES: [&str; 5] = ["\"\"", "[]", "{}", "0", "false"];

/// The keys of one table, in the order in which they were added.
#[derive(Default)]
pub struct TomlKeys {
    /// Each is a `key = value`.
    assignments: Vec<String>,
}

impl TomlKeys {
    /// Adds a key, unless its value is `None`, empty, zero or false.
    pub fn with(self, key: &str, value: impl Serialize) -> Self {
        // TOML has no value for `None`.
        let Ok(value) = Value::try_from(value) else {
            return self;
        };

        let toml = inline_value(&value);
        if EMPTY_VALUES.contains(&toml.as_str()) {
            return self;
        }
        self.with_toml(key, toml)
    }

    pub fn with_unless_default<T>(self, key: &str, value: T) -> Self
    where
        T: Serialize + Default + PartialEq,
    {
        if value == T::default() {
            return self;
        }
        self.with(key, value)
    }

    /// Adds a key whose value is TOML already, even if that value is empty.
    pub fn with_toml(mut self, key: &str, toml: impl Display) -> Self {
        self.assignments.push(format!("{key} = {toml}"));
        self
    }

    pub fn with_all(mut self, other: Self) -> Self {
        self.assignments.extend(other.assignments);
        self
    }

    /// Returns `{ a = 1, b = 2 }`.
    pub fn to_inline_table(&self) -> String {
        format!("{{ {} }}", self.assignments.join(", "))
    }

    /// Returns a line for each key.
    pub fn to_lines(&self) -> String {
        self.assignments
            .iter()
            .map(|assignment| format!("{assignment}\n"))
            .collect()
    }
}

/// Writes a value on one line, with nothing that could end the comment around the case header.
pub fn inline_value(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => inline_list(items.iter().map(inline_value)),
        Value::Table(table) if table.is_empty() => "{}".into(),
        Value::Table(table) => {
            let mut keys = TomlKeys::default();
            for (key, value) in table {
                keys = keys.with_toml(&quoted(key), inline_value(value));
            }
            keys.to_inline_table()
        }
        other => other.to_string(),
    }
}

/// Writes a list of items that are TOML already.
pub fn inline_list(mut items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.join(", "))
}

/// Writes a string or a key. A JSON string is a TOML string too, once DEL is escaped.
pub fn quoted(text: &str) -> String {
    serde_json::json!(text)
        .to_string()
        .replace('\x7f', "\\u007f")
        .replace("*/", "*\\u002f")
}
