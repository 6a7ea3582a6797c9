//! Finds the case files of a folder.

use std::{
    collections::{BTreeMap, HashMap},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::{
    CaseError, CorpusError,
    file::{load_as, load_file, read_limited},
    native,
    parse::EXTENSIONS,
};
use crate::{
    model::{Case, CaseId},
    opencl_c::kernels::kernels,
};

pub struct LoadedCases {
    /// By id.
    pub cases: Vec<Case>,
    /// Each file that could be taken for a case and is none, with the reason.
    pub left_out: Vec<String>,
}

/// The cases of these folders and files.
pub fn load(paths: &[impl AsRef<Path>]) -> Result<LoadedCases, CorpusError> {
    let mut parsed = Vec::new();
    let mut left_out = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            parsed.extend(load_folder(path, &mut left_out));
        } else {
            parsed.push(load_file(path));
        }
    }
    Ok(LoadedCases {
        cases: merge(all_or_errors(parsed.into_iter())?)?,
        left_out,
    })
}

/// Sorts cases by id, and refuses two with the same.
pub fn merge(cases: impl IntoIterator<Item = Case>) -> Result<Vec<Case>, CorpusError> {
    let mut by_id = BTreeMap::new();
    let twice = cases
        .into_iter()
        .filter_map(|case| by_id.insert(case.id().clone(), case))
        .map(|case| {
            CaseError::of_file(
                &case.source.file,
                format_args!(
                    "two cases have the id `{}`; rename one, or move it to a folder",
                    case.id()
                ),
            )
        });
    let errors = twice.collect_vec();
    if errors.is_empty() {
        Ok(by_id.into_values().collect())
    } else {
        Err(CorpusError(errors))
    }
}

pub fn all_or_errors(
    parsed: impl Iterator<Item = Result<Case, CaseError>>,
) -> Result<Vec<Case>, CorpusError> {
    let (cases, errors): (Vec<_>, Vec<_>) = parsed.partition_result();
    if errors.is_empty() {
        Ok(cases)
    } else {
        Err(CorpusError(errors))
    }
}

struct CaseFile {
    path: PathBuf,
    case: Result<Case, CaseError>,
}

fn load_folder(root: &Path, left_out: &mut Vec<String>) -> Vec<Result<Case, CaseError>> {
    let is_hidden = |path: &Path| {
        let name = path.file_name().unwrap_or_default();
        path != root && name.as_encoded_bytes().starts_with(b".")
    };
    let is_walked = |entry: &DirEntry| !(entry.file_type().is_dir() && is_hidden(entry.path()));
    let mut leave_out =
        |path: &Path, why: &str| left_out.push(format!("{}: {why}", path.display()));
    let mut files = Vec::new();
    for entry in WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_walked)
    {
        let path = entry
            .as_ref()
            .map_or_else(|it| it.path().unwrap_or(root), DirEntry::path);
        let path = path.to_owned();
        match entry {
            _ if is_hidden(&path) && is_case(&path) => leave_out(&path, "it is hidden"),
            _ if is_hidden(&path) => {}
            Ok(entry) if is_case(&path) && entry.file_type().is_file() => {
                let relative = path
                    .strip_prefix(root)
                    .expect("the walk stays under its root");
                files.push(CaseFile {
                    case: load_as(&path, relative, ""),
                    path,
                });
            }
            Ok(entry) if is_case(&path) && !entry.file_type().is_dir() => {
                leave_out(&path, "it is not a regular file");
            }
            Ok(_) => {}
            // A name without an ending may have stood for a folder of cases.
            Err(error) if path.extension().is_some() && !is_case(&path) && path.is_symlink() => {
                leave_out(&path, &cause(&error, &path));
            }
            Err(error) => {
                let case = Err(CaseError::of_file(path.display(), cause(&error, &path)));
                files.push(CaseFile { path, case });
            }
        }
    }
    if files.is_empty() {
        let why = "the folder has no .cl or .program_test file";
        return vec![Err(CaseError::of_file(root.display(), why))];
    }
    let includers = includers(&files);
    let mut cases = Vec::new();
    for CaseFile { path, case } in files {
        let includer = path
            .canonicalize()
            .ok()
            .and_then(|path| includers.get(&path));
        match includer {
            Some(includer) if need_not_build_alone(&path, &case) => {
                leave_out(
                    &path,
                    &format!("it shows no kernel, and `{includer}` includes it"),
                );
            }
            _ => cases.push(case),
        }
    }
    if cases.is_empty() {
        let why = "the files of the folder only include each other, and none shows a kernel";
        return vec![Err(CaseError::of_file(root.display(), why))];
    }
    cases
}

fn cause(error: &walkdir::Error, path: &Path) -> String {
    match (error.io_error(), path.read_link()) {
        (Some(error), Ok(target)) if error.kind() == ErrorKind::NotFound => {
            format!(
                "it is a link to `{}`, which does not exist",
                target.display()
            )
        }
        (Some(error), _) => format!("cannot read it: {error}"),
        (None, _) => "it is a link to a folder that holds it".to_owned(),
    }
}

/// For each file that another case includes or names, one such case.
fn includers(files: &[CaseFile]) -> HashMap<PathBuf, CaseId> {
    let mut includers = HashMap::new();
    for CaseFile { path, case } in files {
        let Ok(case) = case else { continue };
        let itself = path.canonicalize().ok();
        let parts = case
            .source
            .files
            .keys()
            .map(|name| path.with_file_name("").join(name));
        for part in parts.filter_map(|part| part.canonicalize().ok()) {
            if Some(&part) != itself.as_ref() {
                includers.entry(part).or_insert_with(|| case.id().clone());
            }
        }
    }
    includers
}

fn need_not_build_alone(path: &Path, part: &Result<Case, CaseError>) -> bool {
    match part {
        Ok(part) => part.plan.only_builds() && kernels(&part.plan.build.source).is_empty(),
        // Its own includes may need the options of the case that includes it.
        Err(_) => read_limited(path).is_ok_and(|text| {
            let has_keys = text.contains_str(native::OPEN) || text.contains_str("[config]");
            !has_keys && kernels(&text).is_empty()
        }),
    }
}

pub fn is_case(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
}

pub fn id_of(relative: &Path) -> CaseId {
    slashed(&relative.with_extension("")).into()
}

pub fn slashed(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).join("/")
}
