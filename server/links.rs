//! Builds the addresses of pages and downloads. `routes` has their handlers.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    analysis::{Cell, Column, ColumnCell, Lineage, queries::fault_groups::FaultGroup},
    model::{CaseId, RunNo, StackNo},
};

pub const EXPLAIN: &str = "/explain";
pub const EXPLAIN_API: &str = "/api/v1/explain";
pub const MARKS: &str = "/marks";
pub const SIGN_IN: &str = "/sign-in";
pub const SIGN_OUT: &str = "/sign-out";

const ESCAPED_IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const ESCAPED_IN_PATH: &AsciiSet = &ESCAPED_IN_QUERY.remove(b'/');

/// Escapes a case's id for the end of a path.
///
/// Its slashes stay, unless a browser would rewrite what stands between them, as it does with `..`.
pub fn escape_case(case: &CaseId) -> String {
    let mut segments = case.as_str().split('/');
    let browser_would_rewrite = segments.any(|segment| matches!(segment, "" | "." | ".."));
    let escaped = if browser_would_rewrite {
        ESCAPED_IN_QUERY
    } else {
        ESCAPED_IN_PATH
    };
    utf8_percent_encode(case.as_str(), escaped).to_string()
}

/// Escapes a name or a value for a query string.
pub fn escape_for_query(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED_IN_QUERY).to_string()
}

/// Says whether a text from a user may be the target of a link.
pub fn is_web_address(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

/// Returns true for the paths that programs read, and false for those that people read.
pub fn is_for_programs(path: &str) -> bool {
    path.starts_with("/api/") || matches!(path, "/healthz" | "/metrics" | "/feed.atom")
}

pub fn case(case: &CaseId) -> String {
    format!("/cases/{}", escape_case(case))
}

pub fn device(lineage: &Lineage) -> String {
    format!("/devices/{}", lineage.no())
}

pub fn advice(from: &Column) -> String {
    format!("/advice?device={0}&from={0}", from.no)
}

/// Links to the rows of the matrix that name a case, on all versions of one lineage.
pub fn case_on_device(case: &CaseId, lineage: &Lineage) -> String {
    let search = matrix_where("q", case.as_str());
    format!("{search}&device={}&versions=0", lineage.no())
}

pub fn run(run: &RunNo) -> String {
    format!("/runs/{run}")
}

pub fn runs_on(column: &Column) -> String {
    format!("/runs?stack={}", column.no)
}

pub fn result(run: &RunNo, case: &CaseId) -> String {
    format!("/runs/{run}/{}", escape_case(case))
}

/// Links to the result whose status the cell shows.
pub fn shown_result(cell: &Cell) -> String {
    result(&cell.shown_result().run, &cell.case)
}

/// Links to the cell's last pass, or to its latest result if it has never passed.
pub fn last_pass(column_cell: &ColumnCell) -> String {
    let cell = column_cell.cell();
    let pass = cell.last_pass.unwrap_or(cell.latest);
    result(&pass.run, &cell.case)
}

/// Links to the cell's last failure, or to its latest result if it has never failed.
pub fn last_failure(column_cell: &ColumnCell) -> String {
    let cell = column_cell.cell();
    let failure = cell.last_failure.unwrap_or(cell.latest);
    result(&failure.run, &cell.case)
}

pub fn compare(from: &Column, to: &Column) -> String {
    format!("/compare?from={}&to={}", from.no, to.no)
}

/// Links to a list that has every fault of the group, among others of the same step.
pub fn group_in_full(group: &FaultGroup) -> String {
    let fault = group.first();
    let first_bad = &fault.first_bad().column;
    match &fault.last_good {
        Some(good) if good.column.no != first_bad.no => compare(&good.column, first_bad),
        _ => format!(
            "/matrix?device={}&status={}&versions=0",
            first_bad.no,
            fault.status()
        ),
    }
}

pub fn compare_with_previous(column: &Column) -> String {
    format!("/compare?to={}", column.no)
}

/// Links to the matrix with one filter set, such as `tag` or `machine`.
pub fn matrix_where(filter: &str, value: &str) -> String {
    format!("/matrix?{filter}={}", escape_for_query(value))
}

pub fn stack_bundle(column: &Column) -> String {
    format!("/bundles/{}", column.no)
}

pub fn bundle(stack: &StackNo, case: &CaseId) -> String {
    format!("/bundles/{stack}/{}", escape_case(case))
}

/// Links to the sign-in form, which leads back to `page`.
pub fn sign_in_and_return_to(page: &str) -> String {
    format!("{SIGN_IN}?next={}", escape_for_query(page))
}
