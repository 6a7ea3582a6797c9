//! Splits a case file into the TOML of its case header and the OpenCL C under it.

use bstr::ByteSlice;

use crate::{corpus::error::LineError, opencl_c::source};

pub const CASE_HEADER_START: &str = "/*+++";
pub const CASE_HEADER_END: &str = "+++*/";

pub struct SplitFile<'a> {
    /// This is the text between the two markers, with every line ending in LF.
    pub toml: String,
    toml_first_line: usize,
    pub code: Code<'a>,
}

impl SplitFile<'_> {
    /// Returns the line of the file that holds this byte of the TOML.
    pub fn line_at(&self, toml_offset: usize) -> usize {
        self.toml_first_line + source::count_line_ends(&self.toml.as_bytes()[..toml_offset])
    }
}

/// The OpenCL C of a case, byte for byte as the file has it.
pub struct Code<'a> {
    pub bytes: &'a [u8],
    pub lines_before: usize,
}

pub fn split(file: &[u8]) -> Result<SplitFile<'_>, LineError> {
    let without_bom = file.strip_prefix(source::BOM).unwrap_or(file);
    let Some(after_start) = without_bom
        .trim_ascii_start()
        .strip_prefix(CASE_HEADER_START.as_bytes())
    else {
        return without_case_header(file);
    };

    let toml_first_line = line_where_rest_starts(file, after_start);
    let Some((toml, after_end)) = after_start.split_once_str(CASE_HEADER_END) else {
        let message =
            format!("the header has no closing `{CASE_HEADER_END}`; add that after its last key");
        return Err(LineError::new(toml_first_line, message));
    };

    let code = without_first_line_end(after_end);
    Ok(SplitFile {
        toml: decode_toml(toml, toml_first_line)?,
        toml_first_line,
        code: Code {
            bytes: code,
            lines_before: line_where_rest_starts(file, code) - 1,
        },
    })
}

fn without_case_header(file: &[u8]) -> Result<SplitFile<'_>, LineError> {
    // Taking such a file for one that only has to build would hide all that it expects.
    if let Some(offset) = find_misplaced_case_header(file) {
        let line = line_where_rest_starts(file, &file[offset..]);
        let message = format!(
            "the `{CASE_HEADER_START}` header must come first in the file; move it above all else"
        );
        return Err(LineError::new(line, message));
    }

    Ok(SplitFile {
        toml: String::new(),
        toml_first_line: 1,
        code: Code {
            bytes: file,
            lines_before: 0,
        },
    })
}

/// A comment that only starts with a longer row of `+` is no case header.
fn find_misplaced_case_header(file: &[u8]) -> Option<usize> {
    let offset = file.find(CASE_HEADER_START)?;
    let comment = &file[offset..];
    if comment.contains_str(CASE_HEADER_END)
        && comment[CASE_HEADER_START.len()].is_ascii_whitespace()
    {
        Some(offset)
    } else {
        None
    }
}

fn decode_toml(toml: &[u8], first_line: usize) -> Result<String, LineError> {
    String::from_utf8(source::normalised(toml)).map_err(|error| {
        let valid_part = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = first_line + source::count_line_ends(valid_part);
        LineError::new(line, "the header is not UTF-8; save the file as UTF-8")
    })
}

fn without_first_line_end(text: &[u8]) -> &[u8] {
    text.strip_prefix(b"\r\n")
        .or(text.strip_prefix(b"\n"))
        .unwrap_or(text)
}

/// `rest` must be an end of `file`. The first line is 1.
fn line_where_rest_starts(file: &[u8], rest: &[u8]) -> usize {
    let before = &file[..file.len() - rest.len()];
    1 + source::count_line_ends(&source::normalised(before))
}
