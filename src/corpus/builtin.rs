//! Loads the corpus that ships in the binary.

use std::{collections::HashSet, sync::LazyLock};

use include_dir::{Dir, File, include_dir};

use super::{
    CaseError, CorpusError,
    case_names::{id_of, is_case, with_slashes},
    formats::c_program::has_c_extension,
    merge::merge_parsed,
    parse::parse_with_reader,
};
use crate::model::{Case, CaseId, CaseSource, Revision, header_path};

static CASES_FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

/// Parses all built-in cases, and returns them sorted by id.
pub fn builtin_cases() -> Result<Vec<Case>, CorpusError> {
    merge_parsed(case_files().map(parse_embedded))
}

fn case_files() -> impl Iterator<Item = &'static File<'static>> {
    let files = all_files(&CASES_FOLDER).into_iter();
    files.filter(|file| is_case(file.path()) || has_c_extension(file.path()))
}

fn all_files(folder: &'static Dir) -> Vec<&'static File<'static>> {
    let files_of_subfolders = folder.dirs().flat_map(all_files);
    folder.files().chain(files_of_subfolders).collect()
}

fn parse_embedded(file: &File) -> Result<Case, CaseError> {
    let path = with_slashes(file.path());
    let (folder, file_name) = path.rsplit_once('/').unwrap_or(("", &path));
    let reader = |name: &str| {
        let included = CASES_FOLDER.get_file(header_path::join(folder, name));
        Ok(included.map(|included| included.contents().to_vec()))
    };

    parse_with_reader(
        id_of(file.path()),
        &format!("cases/{path}"),
        file_name,
        file.contents().to_vec(),
        &reader,
    )
}

/// Returns the files of the built-in case with this id.
pub fn builtin_source(id: &CaseId) -> Option<CaseSource> {
    builtin_sources()
        .iter()
        .find(|source| source.case == *id)
        .cloned()
}

pub fn builtin_sources() -> &'static [CaseSource] {
    static SOURCES: LazyLock<Vec<CaseSource>> = LazyLock::new(|| {
        let cases = builtin_cases().expect("a test parses every built-in case");
        cases.into_iter().map(|case| case.source).collect()
    });
    &SOURCES
}

/// This parses no case.
pub fn is_builtin_id(id: &CaseId) -> bool {
    static IDS: LazyLock<HashSet<CaseId>> =
        LazyLock::new(|| case_files().map(|file| id_of(file.path())).collect());
    IDS.contains(id)
}

/// Returns whether this is a built-in case that nobody has edited.
pub fn is_unedited_builtin(case: &Case) -> bool {
    builtin_source(case.id()).is_some_and(|source| source.revision == *case.revision())
}

/// Returns the stored source, or else that of the built-in case if it has this revision.
///
/// A run document may come without the sources of its cases.
pub fn stored_or_builtin_source(
    stored: Option<CaseSource>,
    id: &CaseId,
    revision: &Revision,
) -> Option<CaseSource> {
    stored.or_else(|| builtin_source(id).filter(|source| source.revision == *revision))
}
