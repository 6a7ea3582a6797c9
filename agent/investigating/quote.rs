//! Finds the line of a case's source that a diagnostic points to.

use bstr::ByteSlice;
use itertools::Itertools;

use crate::{
    analysis::logs::diagnostic::Diagnostic,
    model::{Bytes, CaseSource},
    opencl_c::source,
};

/// Returns the line without its indentation, or `None` if it cannot be told for certain.
pub fn source_line(case: &CaseSource, diagnostic: &Diagnostic) -> Option<String> {
    let line_index = diagnostic.line?.saturating_sub(1);
    let text = match &diagnostic.file {
        Some(file_name) => only_header_named(case, file_name)?,
        None => &case.text,
    };

    let text = source::normalised(text);
    let line = text.lines().nth(line_index)?;
    Some(line.trim().to_str_lossy().into_owned())
}

/// A compiler's path leads into a temporary folder, so only the header's own name is known.
fn only_header_named<'a>(case: &'a CaseSource, file_name: &str) -> Option<&'a Bytes> {
    case.files
        .iter()
        .filter(|(path, _)| path.rsplit('/').next() == Some(file_name))
        .map(|(_, text)| text)
        .exactly_one()
        .ok()
}
