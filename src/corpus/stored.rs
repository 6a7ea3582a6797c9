//! Makes a case again from the files that were stored with it.

use std::{io, path::Path};

use bstr::ByteSlice;

use super::{
    CaseError,
    case_files::CaseFiles,
    file::{options_from_folder, read_if_there},
    headers::SearchScope,
    native,
    parse::parse_beside,
};
use crate::model::{Bytes, Case, CaseSource, header_path};

/// The case again, from its stored or edited files. Its revision is computed anew.
pub fn restore(source: &CaseSource) -> Result<Case, CaseError> {
    let reader = |path: &str| stored_file(source, path);
    let case = parse_stored(source, &mut CaseFiles::new(&reader));
    let is_as_stored = |case: &Case| *case.revision() == source.revision;
    if case.as_ref().is_ok_and(is_as_stored) {
        return case;
    }
    // Release 0.1 did not hash a file that a case names and also includes through `-I` or a macro.
    let mut beside = CaseFiles::new(&reader);
    beside.reach = SearchScope::Beside;
    parse_stored(source, &mut beside)
        .ok()
        .filter(is_as_stored)
        .map_or(case, Ok)
}

/// As [`restore`], with build options from the command line, which may lead to headers on this machine.
pub fn restore_with_options(source: &CaseSource, options: &str) -> Result<Case, CaseError> {
    if options.is_empty() {
        return restore(source);
    }
    let reader = |path: &str| match stored_file(source, path)? {
        None if header_path::is_absolute(path) => read_if_there(Path::new(path)),
        stored => Ok(stored),
    };
    let mut beside = CaseFiles::new(&reader);
    beside.more_options = options_from_folder(options, None);
    parse_stored(source, &mut beside)
}

/// The same case, with the headers that it finds by absolute paths moved into its own folder.
/// It stays as it is where that would change what it expects.
pub fn relocated(source: &CaseSource) -> CaseSource {
    if !source
        .files
        .keys()
        .any(|path| header_path::is_absolute(path))
    {
        return source.clone();
    }
    let reader = |path: &str| stored_file(source, path);
    let mut beside = CaseFiles::new(&reader);
    let Ok(original) = parse_stored(source, &mut beside) else {
        return source.clone();
    };
    let relocation = beside.relocation;
    let (description, code) = source.text.split_at(description_length(source));
    let files = source.files.iter().map(|(path, text)| {
        (
            relocation.path(path).unwrap_or_else(|| path.clone()),
            relocation.code(text),
        )
    });
    let moved = CaseSource {
        text: Bytes([relocation.text(description), relocation.code(code).0].concat()),
        files: files.collect(),
        ..source.clone()
    };
    let is_the_same = |case: Case| {
        case.plan.steps == original.plan.steps
            && case.plan.build.includes == original.plan.build.includes
    };
    if restore(&moved).is_ok_and(is_the_same) {
        moved
    } else {
        source.clone()
    }
}

/// How many bytes of a case file hold its keys, in either format. The rest is OpenCL C.
pub fn description_length(source: &CaseSource) -> usize {
    if !source.file.to_ascii_lowercase().ends_with(".cl") {
        return source.text.len();
    }
    let end = [native::CLOSE, "!*/"].into_iter().find_map(|close| {
        let start = source.text.find(close)?;
        Some(start + close.len())
    });
    end.unwrap_or(0)
}

fn stored_file(source: &CaseSource, path: &str) -> io::Result<Option<Vec<u8>>> {
    Ok(source.files.get(path).map(|file| file.to_vec()))
}

fn parse_stored(source: &CaseSource, beside: &mut CaseFiles) -> Result<Case, CaseError> {
    parse_beside(
        source.case.clone(),
        &source.file,
        &source.file,
        source.text.to_vec(),
        beside,
    )
}
