//! Makes a case again from the files that were stored with it.

use std::{collections::BTreeSet, io, path::Path};

use super::{
    CaseError,
    case_files::{CaseFiles, SearchScope},
    command,
    disk::read_if_present,
    formats::case_header_length,
    option_paths::options_for_case_folder,
    parse::UnparsedCase,
};
use crate::model::{Bytes, Case, CaseSource, header_path};

/// Parses a case from its stored or edited files, and computes its revision anew.
pub fn restore(source: &CaseSource) -> Result<Case, CaseError> {
    let reader = |path: &str| read_stored_file(source, path);
    let has_stored_revision = |case: &Case| *case.revision() == source.revision;

    let restored = parse_stored(source, &mut CaseFiles::new(&reader));
    if restored.as_ref().is_ok_and(has_stored_revision) {
        return restored;
    }

    // Release 0.1 did not hash a file that a case names and also includes through `-I` or a macro.
    // A revision that it stored comes out again only under its narrower search.
    let mut files = CaseFiles::new(&reader);
    files.search_scope = SearchScope::CaseFolderOnly;
    match parse_stored(source, &mut files) {
        Ok(case) if has_stored_revision(&case) => Ok(case),
        _ => restored,
    }
}

/// Works like [`restore`], and adds build options from the command line.
///
/// Those options may lead to included files on this machine, which are then read from the disk.
pub fn restore_with_options(source: &CaseSource, options: &str) -> Result<Case, CaseError> {
    if options.is_empty() {
        return restore(source);
    }

    let reader = |path: &str| match read_stored_file(source, path)? {
        None if header_path::is_absolute(path) => read_if_present(Path::new(path)),
        stored => Ok(stored),
    };
    let mut files = CaseFiles::new(&reader);
    files.extra_options = options_for_case_folder(options, None);
    parse_stored(source, &mut files)
}

/// Returns the same case, with the files that it includes by absolute paths moved into its folder.
///
/// The case stays as it is if the move would change what it does or expects.
pub fn with_includes_relocated(source: &CaseSource) -> CaseSource {
    let has_absolute_paths = source
        .files
        .keys()
        .any(|path| header_path::is_absolute(path));
    if !has_absolute_paths {
        return source.clone();
    }

    let reader = |path: &str| read_stored_file(source, path);
    let mut files = CaseFiles::new(&reader);
    let Ok(original) = parse_stored(source, &mut files) else {
        return source.clone();
    };

    let moved = apply_relocation(source, &files);
    match restore(&moved) {
        Ok(case) if has_same_steps_and_includes(&case, &original) => moved,
        _ => source.clone(),
    }
}

/// Returns the paths of the case's files that hold values and no code.
pub fn data_file_paths(source: &CaseSource) -> BTreeSet<String> {
    if source.files.is_empty() {
        return BTreeSet::new();
    }

    let reader = |path: &str| read_stored_file(source, path);
    let mut files = CaseFiles::new(&reader);
    // A case that does not parse to its end has still named the files that were read until then.
    parse_stored(source, &mut files).ok();
    files.data_paths
}

fn apply_relocation(source: &CaseSource, parsed_files: &CaseFiles) -> CaseSource {
    let relocation = &parsed_files.relocation;
    let (case_header, code) = source.text.split_at(case_header_length(source));
    let mut text = relocation.text(case_header);
    text.extend_from_slice(&relocation.code(code));

    let files = source.files.iter().map(|(path, contents)| {
        if parsed_files.data_paths.contains(path) {
            return (path.clone(), contents.clone());
        }
        let new_path = relocation.path(path).unwrap_or_else(|| path.clone());
        (new_path, relocation.code(contents))
    });

    CaseSource {
        text: Bytes(text),
        files: files.collect(),
        ..source.clone()
    }
}

fn has_same_steps_and_includes(case: &Case, other: &Case) -> bool {
    case.plan.steps == other.plan.steps && case.plan.build.includes == other.plan.build.includes
}

fn read_stored_file(source: &CaseSource, path: &str) -> io::Result<Option<Vec<u8>>> {
    Ok(source.files.get(path).map(|contents| contents.to_vec()))
}

fn parse_stored(source: &CaseSource, files: &mut CaseFiles) -> Result<Case, CaseError> {
    if source.file_name == command::COMMAND_FILE_NAME {
        return command::restore(source);
    }
    let unparsed = UnparsedCase {
        id: source.case.clone(),
        path_for_errors: &source.file_name,
        file_name: &source.file_name,
        text: source.text.to_vec(),
    };
    unparsed.parse(files)
}
