//! Parses a C program for the host. Its case header is that of a kernel, with fewer keys.

use std::path::Path;

use bstr::ByteSlice;
use itertools::Itertools;

use super::{native, parsed_case::ParsedCase};
use crate::{
    corpus::{case_files::CaseFiles, error::LineError},
    model::{
        Plan,
        plan::{Application, Build},
    },
    opencl_c::lexer,
};

/// Some people keep kernels in `.c` files, so only one with a `main` is a program.
pub fn is_c_program(file_name: &str, text: &[u8]) -> bool {
    has_c_extension(Path::new(file_name))
        && lexer::tokens(text)
            .tuple_windows()
            .any(|(name, next)| name.is("main") && next.is("("))
}

/// In a folder, only a program with a case header is a case. Any other `.c` file there may be the
/// user's own code, which nobody has asked to run.
pub fn is_c_program_with_case_header(file_name: &str, text: &[u8]) -> bool {
    text.contains_str(native::CASE_HEADER_START) && is_c_program(file_name, text)
}

pub fn has_c_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("c"))
}

pub fn parse(text: &[u8], files: &mut CaseFiles) -> Result<ParsedCase, LineError> {
    let parsed = native::parse(text, files)?;

    let plan = &parsed.plan;
    let program_plan = Plan {
        requires: plan.requires.clone(),
        env: plan.env.clone(),
        timeout: plan.timeout,
        build: Build {
            source: plan.build.source.clone(),
            lines_before: plan.build.lines_before,
            includes: plan.build.includes.clone(),
            ..Build::default()
        },
        ..Plan::default()
    };
    if program_plan != *plan || !parsed.workarounds.is_empty() {
        let message = "a C program builds, launches and compares by itself; its header takes only \
                       title, about, spec, tags, refs, timeout, env and requires";
        return Err(LineError::new(1, message));
    }

    Ok(ParsedCase {
        plan: Plan {
            application: Some(Application::c_program()),
            ..program_plan
        },
        ..parsed
    })
}
