//! Reads files into runs: clmatrix's own run documents, and the results of other tools.
//!
//! To add the format of another tool, start in `formats.rs`.

pub mod clinfo;
mod cts;
mod deqp_runner;
mod document;
mod files;
mod formats;
mod json_stream;
pub mod junit;
mod other_files;
mod overrides;
mod piglit;
pub mod reference;
mod run_document;
mod tool_results;
mod tool_run;
mod tool_stack;
mod unpack;

pub use files::for_each_run;
pub use overrides::ImportOverrides;
pub use run_document::parse_run_document;
pub use tool_run::{BROKEN_SET_UP_MESSAGE, UNDATED, caveat, is_from_other_tool};
pub use unpack::{read_pasted_text, read_text};

#[cfg(test)]
mod posted_file_tests;
#[cfg(test)]
mod tests;
