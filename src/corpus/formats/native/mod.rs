//! Parses and writes clmatrix's own format: OpenCL C under a case header of TOML.
//!
//! `docs/cases.md` describes the format. Each key is a field of a struct, in the file that also
//! turns it into its part of the Plan. The keys at the top level are in `case_header`, and each
//! table has a file in `tables`. Kinds of value that several keys take are in `values`.
//!
//! A new key that changes the Plan also needs a line in `write`, or a reduced case loses it.

mod case_header;
mod key_error;
mod split;
mod tables;
#[cfg(test)]
mod tests;
mod values;
pub mod write;

use case_header::CaseHeader;
use key_error::KeyError;
pub use key_error::describe_toml_error;
pub use split::{CASE_HEADER_END, CASE_HEADER_START};

use super::ParsedCase;
use crate::corpus::{
    case_files::CaseFiles,
    error::LineError,
    headers::{HeaderText, gather_includes},
};

/// Parses a case file. One without a case header is read as if it had an empty one.
pub fn parse(text: &[u8], files: &mut CaseFiles) -> Result<ParsedCase, LineError> {
    let file = split::split(text)?;
    let with_line = |error: KeyError| LineError::new(file.line_at(error.offset()), error.message);

    let case_header = CaseHeader::from_toml(&file.toml).map_err(with_line)?;
    let mut plan = case_header.plan(&file.code, files).map_err(with_line)?;
    let header_text = if case_header.is_exact() {
        HeaderText::Exact
    } else {
        HeaderText::Normalised
    };
    gather_includes(&mut plan, header_text, files)?;

    Ok(ParsedCase {
        plan,
        workarounds: case_header.workarounds().map_err(with_line)?,
        info: case_header.into_info(),
    })
}
