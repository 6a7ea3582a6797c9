//! The addresses of things.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    analysis::{ColumnCell, ResultRef},
    model::{CaseId, RunNo, StackNo},
};

const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const IN_PATH: &AsciiSet = &IN_QUERY.remove(b'/');

/// A case's id as the end of a path. A browser would resolve `..` between slashes.
pub fn tail(case: &CaseId) -> String {
    let is_plain = !case
        .as_str()
        .split('/')
        .any(|part| matches!(part, "" | "." | ".."));
    utf8_percent_encode(case.as_str(), if is_plain { IN_PATH } else { IN_QUERY }).to_string()
}

/// A value in a query.
pub fn value(text: &str) -> String {
    utf8_percent_encode(text, IN_QUERY).to_string()
}

pub fn case(case: &CaseId) -> String {
    format!("/cases/{}", tail(case))
}

pub fn result(run: &RunNo, case: &CaseId) -> String {
    format!("/runs/{run}/{}", tail(case))
}

fn seen(point: &ColumnCell, seen: Option<ResultRef>) -> String {
    result(&seen.unwrap_or(point.cell().latest).run, &point.cell().case)
}

pub fn pass(point: &ColumnCell) -> String {
    seen(point, point.cell().last_pass)
}

pub fn failure(point: &ColumnCell) -> String {
    seen(point, point.cell().last_failure)
}

pub fn bundle(stack: &StackNo, case: &CaseId) -> String {
    format!("/bundles/{stack}/{}", tail(case))
}

/// Whether a text from a user may be a link's target.
pub fn is_web(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}
