//! Parses the test files of piglit's `cl-program-tester`.
//!
//! piglit calls the case header a description. It is a `/*! ... !*/` comment in a `.cl` file, or a
//! whole `.program_test` file. The keys of `[config]` are read in `config_section`, and those of a
//! `[test]` in `test_section`. `docs/piglit.md` says where the verdicts differ from piglit's.

mod argument;
mod config_section;
mod description;
mod image_and_sampler;
mod split;
mod test_section;
#[cfg(test)]
mod tests;
mod values;

use bstr::ByteSlice;
pub use description::CONFIG_SECTION;
use description::{Description, Section};
pub use split::DESCRIPTION_END;
use split::{SplitFile, find_description_comment, is_program_test, split};

use super::{ParsedCase, native};
use crate::{
    corpus::{
        case_files::CaseFiles,
        error::LineError,
        headers::{HeaderText, gather_includes},
    },
    model::{CaseInfo, Plan},
};

/// Returns whether the file is in piglit's format. A native case header wins over a description.
pub fn is_piglit_file(file_name: &str, text: &[u8]) -> bool {
    if is_program_test(file_name) {
        return true;
    }
    find_description_comment(text).is_some() && !text.contains_str(native::CASE_HEADER_START)
}

pub fn parse(file_name: &str, text: &[u8], files: &mut CaseFiles) -> Result<ParsedCase, LineError> {
    let SplitFile {
        description,
        code_around_comment,
    } = split(file_name, text)?;
    let Description {
        config,
        tests,
        program_source,
    } = description;

    let source_file = config_section::read_source_file(&config, files)?;
    let Some(code) = code_around_comment.or(source_file).or(program_source) else {
        return Err(config.error(
            "there is no `program_source_file` or `[program source]`; add one with the kernel",
        ));
    };

    let mut plan = Plan {
        requires: config_section::requires(&config)?,
        build: config_section::build(&config, &code)?,
        expected_error: config_section::expected_error(&config, &tests)?,
        ..Plan::default()
    };
    for (number, test) in (1..).zip(&tests) {
        plan.steps
            .extend(test_section::steps(test, &config, number)?);
    }

    gather_includes(&mut plan, HeaderText::Normalised, files)?;

    Ok(ParsedCase {
        info: info(&config),
        plan,
        workarounds: Vec::new(),
    })
}

fn info(config: &Section) -> CaseInfo {
    CaseInfo {
        title: config.value("name").unwrap_or_default().to_owned(),
        tags: vec!["piglit".into()],
        ..CaseInfo::default()
    }
}
