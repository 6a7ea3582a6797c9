//! TOML that fits inside a C comment.

use itertools::Itertools;
use serde::Serialize;
use toml::Value;

/// Keys with their values as TOML.
#[derive(Default, Clone)]
pub struct Keys(pub Vec<(String, String)>);

impl Keys {
    pub fn raw(mut self, key: &str, value: impl ToString) -> Self {
        self.0.push((key.into(), value.to_string()));
        self
    }

    /// Leaves out what is empty, zero or false.
    pub fn with(self, key: &str, value: impl Serialize) -> Self {
        match Value::try_from(value).map(|value| inline(&value)) {
            Ok(text) if !["\"\"", "[]", "{}", "0", "false"].contains(&text.as_str()) => {
                self.raw(key, text)
            }
            _ => self,
        }
    }

    pub fn unless_default<T: Serialize + Default + PartialEq>(self, key: &str, value: T) -> Self {
        if value == T::default() {
            self
        } else {
            self.with(key, value)
        }
    }

    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    pub fn inline(&self) -> String {
        format!(
            "{{ {} }}",
            self.0
                .iter()
                .map(|(key, value)| format!("{key} = {value}"))
                .join(", ")
        )
    }

    pub fn lines(&self) -> String {
        self.0
            .iter()
            .map(|(key, value)| format!("{key} = {value}\n"))
            .collect()
    }
}

/// On one line, and with nothing that could end the header's comment.
pub fn inline(value: &Value) -> String {
    match value {
        // A JSON string is a TOML string too, once DEL is escaped.
        Value::String(text) => serde_json::json!(text)
            .to_string()
            .replace('\x7f', "\\u007f")
            .replace("*/", "*\\u002f"),
        Value::Array(items) => list(items.iter().map(inline)),
        Value::Table(table) if table.is_empty() => "{}".into(),
        Value::Table(table) => Keys(
            table
                .iter()
                .map(|(key, value)| (inline(&key.as_str().into()), inline(value)))
                .collect(),
        )
        .inline(),
        other => other.to_string(),
    }
}

pub fn list(mut items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.join(", "))
}
