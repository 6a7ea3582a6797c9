//! Visits every text in a value by way of its JSON, so that a new field cannot be forgotten.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

/// The values of these keys are clmatrix's own words or hashes, never free text.
const KEYS_WITH_FIXED_VALUES: [&str; 6] = [
    "status",
    "phase",
    "kind",
    "lockup",
    "device_kind",
    "revision",
];

/// Returns a copy of `value` with each text changed. Fails if the result is not a `T` any more.
pub fn map_texts<T: Serialize + DeserializeOwned>(
    value: &T,
    change: &dyn Fn(&str) -> String,
) -> serde_json::Result<T> {
    let mut json = serde_json::to_value(value)?;
    for_each_text(&mut json, &mut |text| *text = change(text));
    serde_json::from_value(json)
}

/// Visits the strings of a JSON value, and those keys that are data and not the names of fields.
pub fn for_each_text(json: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match json {
        Value::String(text) => visit(text),
        Value::Array(items) => {
            for item in items {
                for_each_text(item, visit);
            }
        }
        Value::Object(fields) => for_each_text_of_object(fields, visit),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn for_each_text_of_object(fields: &mut Map<String, Value>, visit: &mut dyn FnMut(&mut String)) {
    // A key cannot be changed in place, so the object is built anew.
    for (mut key, mut value) in std::mem::take(fields) {
        if !KEYS_WITH_FIXED_VALUES.contains(&key.as_str()) {
            for_each_text(&mut value, visit);
        }
        if !looks_like_a_field_name(&key) {
            visit(&mut key);
        }
        fields.insert(key, value);
    }
}

fn looks_like_a_field_name(key: &str) -> bool {
    key.bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
}
