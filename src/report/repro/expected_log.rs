//! Writes the table of the texts that a build log must or must not hold.

use crate::{
    model::plan::{ExpectedLog, LogMismatch},
    report::c,
};

/// Returns an initialiser for each entry of `log_texts`, in the order in which the worker checks.
pub fn table_rows(expected: &ExpectedLog) -> Vec<String> {
    let mut rows = Vec::new();
    for text in &expected.has {
        rows.push(row(text, &LogMismatch::Missing(text.clone())));
    }
    for text in &expected.lacks {
        rows.push(row(text, &LogMismatch::Forbidden(text.clone())));
    }
    rows
}

fn row(text: &str, mismatch: &LogMismatch) -> String {
    let text = c::string(text);
    let wanted = u8::from(matches!(mismatch, LogMismatch::Missing(_)));
    let message = c::string(mismatch.to_string());
    format!("{{.text = {text}, .wanted = {wanted}, .message = {message}}}")
}
