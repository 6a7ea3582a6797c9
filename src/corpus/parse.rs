//! From one file's bytes to a case, whatever its format.

use bstr::ByteSlice;

use super::{
    CaseError,
    beside::{Beside, Reader},
    error::Problem,
    foreign, native, piglit,
};
use crate::model::{Bytes, Case, CaseId, CaseInfo, CaseSource, Plan, Workaround};

/// What the reader of a format makes of a file.
pub struct Parsed {
    pub info: CaseInfo,
    pub plan: Plan,
    pub workarounds: Vec<Workaround>,
}

/// The endings of case files, in any letter case.
pub const EXTENSIONS: [&str; 2] = ["cl", "program_test"];

fn is_utf16(text: &[u8]) -> bool {
    text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff")
}

fn by_format(file: &str, text: &[u8], beside: &mut Beside) -> Result<Parsed, Problem> {
    if is_utf16(text) {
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
    // Under a header, even garbage is what its author wants a compiler to get.
    let is_bare = !text.contains_str(native::OPEN) && !piglit::claims(file, &text);
    if is_bare
        && !is_utf16(&text)
        && let Some(kind) = foreign::looks_like(file, &text)
    {
        return Err(CaseError::of_file(shown, format!("this is no kernel: it looks like {kind}")));
    }
    read_case(id, shown, file, text, reader)
}

fn read_case(
    id: CaseId,
    shown: &str,
    file: &str,
    text: Vec<u8>,
    reader: Reader,
) -> Result<Case, CaseError> {
    let mut beside = Beside::new(reader);
    let Parsed { mut info, plan, workarounds } =
        by_format(file, &text, &mut beside).map_err(|Problem { line, message }| CaseError {
            file: shown.to_owned(),
            line: Some(line),
            message,
        })?;
    if info.title.is_empty() {
        let verb = if plan.only_builds() { "builds" } else { "does what it expects" };
        info.title = format!("{id} {verb}");
    }
    let source = CaseSource {
        case: id,
        revision: plan.revision(),
        info,
        file: file.to_owned(),
        text: Bytes(text),
        files: beside.used,
    };
    Ok(Case { source, plan, workarounds })
}

/// A case that needs no other file.
pub fn from_text(file: &str, text: &[u8]) -> Result<Case, CaseError> {
    parse(file.trim_end_matches(".cl").into(), file, file, text.to_vec(), &|_| Ok(None))
}

/// The case again, from its stored or edited files. Its revision is computed anew.
pub fn restore(source: &CaseSource) -> Result<Case, CaseError> {
    let reader = |path: &str| Ok(source.files.get(path).map(|file| file.to_vec()));
    read_case(source.case.clone(), &source.file, &source.file, source.text.to_vec(), &reader)
}
