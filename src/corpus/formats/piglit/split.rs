//! Splits a piglit file into its description and its OpenCL C.

use bstr::ByteSlice;

use super::description::{CONFIG_SECTION, Description};
use crate::{corpus::error::LineError, opencl_c::source};

const DESCRIPTION_START: &str = "/*!";
pub const DESCRIPTION_END: &str = "!*/";

pub struct SplitFile {
    pub description: Description,
    /// This is `None` if the whole file is the description.
    pub code_around_comment: Option<Vec<u8>>,
}

pub fn split(file_name: &str, text: &[u8]) -> Result<SplitFile, LineError> {
    let text = source::normalised(text);
    match find_description_comment(&text) {
        Some(comment_offset) if !is_program_test(file_name) => {
            split_at_comment(&text, comment_offset)
        }
        _ => Ok(SplitFile {
            description: Description::parse(&text, 1)?,
            code_around_comment: None,
        }),
    }
}

fn split_at_comment(text: &[u8], comment_offset: usize) -> Result<SplitFile, LineError> {
    let before = &text[..comment_offset];
    let first_line = 1 + source::count_line_ends(before);

    let rest = &text[comment_offset + DESCRIPTION_START.len()..];
    let Some((description, after)) = rest.split_once_str(DESCRIPTION_END) else {
        let message = format!(
            "the description has no closing `{DESCRIPTION_END}`; add that after its last key"
        );
        return Err(LineError::new(first_line, message));
    };

    // Empty lines take the place of the description, so that the code keeps its line numbers.
    let empty_lines = vec![b'\n'; source::count_line_ends(description)];
    Ok(SplitFile {
        description: Description::parse(description, first_line)?,
        code_around_comment: Some([before, &empty_lines, after].concat()),
    })
}

/// Returns the offset of the comment that holds the description.
///
/// Doxygen's comments start in the same way, but have no `[config]`.
pub fn find_description_comment(text: &[u8]) -> Option<usize> {
    text.find_iter(DESCRIPTION_START).find(|offset| {
        let comment = text[*offset..].split_str("*/").next().unwrap_or_default();
        comment.to_ascii_lowercase().contains_str(CONFIG_SECTION)
    })
}

pub fn is_program_test(file_name: &str) -> bool {
    file_name.to_ascii_lowercase().ends_with(".program_test")
}
