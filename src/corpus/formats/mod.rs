//! Tells the formats of a case file apart, and hands a file to the parser of its format.
//!
//! In every format, a case has two parts: OpenCL C, and a case header that says what to do with it.
//!
//! To add a format, write a module beside `native` and `piglit` that returns a [`ParsedCase`], and
//! name it in each function of this file. A new file extension goes into `corpus::case_names`.

pub mod c_program;
mod checked_values;
mod launch_steps;
pub mod native;
mod parsed_case;
pub mod piglit;

use bstr::ByteSlice;
pub use parsed_case::ParsedCase;

use super::{case_files::CaseFiles, error::LineError};
use crate::{model::CaseSource, opencl_c::source};

/// Parses a case file. A file that is in no other format is read as a native one.
pub fn parse(file_name: &str, text: &[u8], files: &mut CaseFiles) -> Result<ParsedCase, LineError> {
    if source::is_utf16(text) {
        let message = "the file is UTF-16, which no OpenCL compiler reads; save it as UTF-8";
        return Err(LineError::new(1, message));
    }

    if piglit::is_piglit_file(file_name, text) {
        piglit::parse(file_name, text, files)
    } else if c_program::is_c_program(file_name, text) {
        c_program::parse(text, files)
    } else {
        native::parse(text, files)
    }
}

/// Returns whether the text shows a sign of a case header, even of a malformed one.
pub fn may_have_case_header(text: &[u8]) -> bool {
    text.contains_str(native::CASE_HEADER_START) || text.contains_str(piglit::CONFIG_SECTION)
}

/// Returns how many bytes at the start of a case file hold its case header. The rest is OpenCL C.
pub fn case_header_length(source: &CaseSource) -> usize {
    let file_name = source.file_name.to_ascii_lowercase();
    let has_code = file_name.ends_with(".cl") || file_name.ends_with(".c");
    if !has_code {
        return source.text.len();
    }

    for end_marker in [native::CASE_HEADER_END, piglit::DESCRIPTION_END] {
        if let Some(offset) = source.text.find(end_marker) {
            return offset + end_marker.len();
        }
    }
    0
}
