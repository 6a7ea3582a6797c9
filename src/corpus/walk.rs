//! Finds the case files of a folder.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    io::{self, ErrorKind},
    path::Path,
};

use itertools::Itertools;
use walkdir::WalkDir;

use super::{
    CaseError, CorpusError,
    beside::joined,
    parse::{EXTENSIONS, parse},
};
use crate::model::{Case, CaseId, limits};

/// The cases of these folders and files, by id.
pub fn load(paths: &[impl AsRef<Path>]) -> Result<Vec<Case>, CorpusError> {
    let parsed = paths
        .iter()
        .map(AsRef::as_ref)
        .flat_map(|path| if path.is_dir() { load_folder(path) } else { vec![load_file(path)] });
    merge(all_or_errors(parsed)?)
}

/// One file, whose id is its name without the extension.
pub fn load_file(path: &Path) -> Result<Case, CaseError> {
    load_as(path, Path::new(path.file_name().unwrap_or_default()))
}

/// Sorts cases by id, and refuses two with the same.
pub fn merge(cases: impl IntoIterator<Item = Case>) -> Result<Vec<Case>, CorpusError> {
    let mut by_id = BTreeMap::new();
    let twice =
        cases.into_iter().filter_map(|case| by_id.insert(case.id().clone(), case)).map(|case| {
            CaseError::of_file(
                &case.source.file,
                format_args!(
                    "two cases have the id `{}`; rename one, or move it to a folder",
                    case.id()
                ),
            )
        });
    let errors = twice.collect_vec();
    if errors.is_empty() { Ok(by_id.into_values().collect()) } else { Err(CorpusError(errors)) }
}

pub fn all_or_errors(
    parsed: impl Iterator<Item = Result<Case, CaseError>>,
) -> Result<Vec<Case>, CorpusError> {
    let (cases, errors): (Vec<_>, Vec<_>) = parsed.partition_result();
    if errors.is_empty() { Ok(cases) } else { Err(CorpusError(errors)) }
}

fn load_folder(root: &Path) -> Vec<Result<Case, CaseError>> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut found = Vec::new();
    for entry in
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_case(entry.path()) => {
                let relative =
                    entry.path().strip_prefix(root).expect("the walk stays under its root");
                found.push((slashed(relative), load_as(entry.path(), relative)));
            }
            Ok(_) => {}
            Err(error) => return vec![Err(CaseError::of_file(root.display(), error))],
        }
    }
    if found.is_empty() {
        return vec![Err(CaseError::of_file(
            root.display(),
            "the folder has no .cl or .program_test file",
        ))];
    }
    // A file that another case includes, and that expects nothing itself, need not build alone.
    let parts: HashSet<String> = found
        .iter()
        .filter_map(|(path, case)| Some((path, case.as_ref().ok()?)))
        .flat_map(|(path, case)| {
            case.source.files.keys().filter_map(move |file| {
                joined(&format!("{path}/.."), file).filter(|part| part != path)
            })
        })
        .collect();
    let only_builds = |case: &Case| case.plan.only_builds();
    found
        .into_iter()
        .filter(|(path, case)| !(parts.contains(path) && case.as_ref().is_ok_and(only_builds)))
        .map(|(_, case)| case)
        .collect()
}

fn load_as(path: &Path, relative: &Path) -> Result<Case, CaseError> {
    let text = read_limited(path).map_err(|error| CaseError::of_file(path.display(), error))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let reader = |name: &str| match read_limited(&folder.join(name)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        read => read.map(Some),
    };
    let file = relative.file_name().unwrap_or_default().to_string_lossy();
    parse(id_of(relative), &path.display().to_string(), &file, text, &reader)
}

/// A file's bytes, if it is within the limit for a case file.
pub fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > limits::CASE_FILE as u64 {
        return Err(io::Error::other(format!(
            "larger than the limit of {} for a case file",
            limits::describe(limits::CASE_FILE)
        )));
    }
    fs::read(path)
}

pub fn is_case(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

pub fn id_of(relative: &Path) -> CaseId {
    slashed(&relative.with_extension("")).into()
}

pub fn slashed(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).join("/")
}
