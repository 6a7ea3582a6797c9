//! From one file's bytes to a case, whatever its format.

use super::{
    CaseError,
    case_files::{CaseFiles, Reader},
    error::Problem,
    native, piglit,
};
use crate::{
    model::{Bytes, Case, CaseId, CaseInfo, CaseSource, Plan, Workaround},
    opencl_c::source,
};

/// What the reader of a format makes of a file.
pub struct Parsed {
    pub info: CaseInfo,
    pub plan: Plan,
    pub workarounds: Vec<Workaround>,
}

/// The endings of case files, in any letter case.
pub const EXTENSIONS: [&str; 2] = ["cl", "program_test"];

fn by_format(file: &str, text: &[u8], beside: &mut CaseFiles) -> Result<Parsed, Problem> {
    if source::is_utf16(text) {
        return Err(Problem::new(
            1,
            "the file is UTF-16, which no OpenCL compiler reads; save it as UTF-8",
        ));
    }
    if piglit::claims(file, text) {
        piglit::parse(file, text, beside)
    } else {
        native::parse(text, beside)
    }
}

/// `shown` is the path that errors name.
pub fn parse(
    id: CaseId,
    shown: &str,
    file: &str,
    text: Vec<u8>,
    reader: Reader,
) -> Result<Case, CaseError> {
    parse_beside(id, shown, file, text, &mut CaseFiles::new(reader))
}

/// As [`parse`], for a caller that knows more of the case's surroundings, or wants to.
pub fn parse_beside(
    id: CaseId,
    shown: &str,
    file: &str,
    text: Vec<u8>,
    beside: &mut CaseFiles,
) -> Result<Case, CaseError> {
    let Parsed {
        mut info,
        plan,
        workarounds,
    } = by_format(file, &text, beside).map_err(|Problem { line, message }| CaseError {
        file: shown.to_owned(),
        line: Some(line),
        message,
    })?;
    if info.title.is_empty() {
        let verb = if plan.only_builds() {
            "builds"
        } else {
            "does what it expects"
        };
        info.title = format!("{id} {verb}");
    }
    let source = CaseSource {
        case: id,
        revision: plan.revision(),
        info,
        file: file.to_owned(),
        text: Bytes(text),
        files: std::mem::take(&mut beside.used),
    };
    Ok(Case {
        source,
        plan,
        workarounds,
        unresolved: std::mem::take(&mut beside.unresolved),
    })
}

/// A case that needs no other file.
pub fn from_text(file: &str, text: &[u8]) -> Result<Case, CaseError> {
    parse(
        file.trim_end_matches(".cl").into(),
        file,
        file,
        text.to_vec(),
        &|_| Ok(None),
    )
}
