//! Reads `build.log_has` and `build.log_lacks`, the texts that are looked for in a build log.

use std::slice;

use toml::{Spanned, Value};

use crate::{
    corpus::formats::native::key_error::{KeyError, Locate},
    model::{limits, plan::ExpectedLog},
};

/// Each of the two keys lists at most this many texts.
const MAX_TEXTS: usize = 256;

/// A string, or a list of strings.
pub type LogTexts = Spanned<Value>;

pub fn expected_log(
    log_has: &Option<LogTexts>,
    log_lacks: &Option<LogTexts>,
) -> Result<ExpectedLog, KeyError> {
    let mut expected = ExpectedLog::default();
    if let Some(value) = log_has {
        expected.has = parse_texts(value.get_ref()).at(value)?;
    }
    if let Some(value) = log_lacks {
        expected.lacks = parse_texts(value.get_ref()).at(value)?;
        refuse_contradiction(&expected).at(value)?;
    }
    Ok(expected)
}

fn parse_texts(value: &Value) -> Result<Vec<String>, String> {
    let texts = match value {
        Value::Array(texts) => texts.as_slice(),
        text => slice::from_ref(text),
    };
    if texts.len() > MAX_TEXTS {
        return Err(format!("list at most {MAX_TEXTS} texts of the build log"));
    }
    texts.iter().map(parse_text).collect()
}

fn parse_text(value: &Value) -> Result<String, String> {
    let Some(text) = value.as_str() else {
        return Err("give a string to look for in the build log, or a list of strings".into());
    };
    if text.trim().is_empty() {
        return Err("a text of the build log cannot be blank".into());
    }
    if text.contains(['\n', '\r', '\0']) {
        return Err(
            "a text of the build log cannot hold a line break or a NUL; \
                    list each line by itself"
                .into(),
        );
    }
    if text.len() > limits::NAME {
        let limit = limits::describe_size(limits::NAME);
        return Err(format!(
            "a text of the build log is longer than the limit of {limit}"
        ));
    }
    Ok(text.to_owned())
}

/// Every driver would fail a case that demands a text and forbids a part of it.
fn refuse_contradiction(expected: &ExpectedLog) -> Result<(), String> {
    for demanded in &expected.has {
        for forbidden in &expected.lacks {
            if demanded.contains(forbidden) {
                return Err(format!(
                    "no log can have {demanded:?} and lack {forbidden:?}; remove one of them"
                ));
            }
        }
    }
    Ok(())
}
