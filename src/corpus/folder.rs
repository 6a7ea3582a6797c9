//! Finds and loads the case files of a folder.

use std::{
    collections::HashMap,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::{
    CaseError, CorpusError,
    case_names::is_case,
    disk::read_within_limit,
    file::{load_file, load_file_in_corpus},
    formats,
    header_relocation::is_relocated_copy,
    merge::merge_parsed,
};
use crate::{
    model::{Case, CaseId},
    opencl_c::kernels::kernels,
};

pub struct LoadedCases {
    /// The cases are sorted by id.
    pub cases: Vec<Case>,
    /// Each line names a file that could be taken for a case and is none, and gives the reason.
    pub left_out: Vec<String>,
}

/// Loads the cases of these folders and files.
pub fn load_cases(paths: &[impl AsRef<Path>]) -> Result<LoadedCases, CorpusError> {
    let mut parsed = Vec::new();
    let mut left_out = Vec::new();
    for path in paths {
        let path = path.as_ref();
        if path.is_dir() {
            parsed.extend(load_folder(path, &mut left_out));
        } else {
            parsed.push(load_file(path));
        }
    }

    let cases = merge_parsed(parsed)?;
    Ok(LoadedCases { cases, left_out })
}

/// A file that is a case, unless it turns out to be only a part of another one.
struct Candidate {
    path: PathBuf,
    case: Result<Case, CaseError>,
}

fn load_folder(root: &Path, left_out: &mut Vec<String>) -> Vec<Result<Case, CaseError>> {
    let folder_error = |message: &str| vec![Err(CaseError::of_file(root.display(), message))];

    let candidates = load_candidates(root, left_out);
    if candidates.is_empty() {
        return folder_error(
            "the folder has no .cl or .program_test file, and no .c file with a case header; `clmatrix new` makes a case of a kernel",
        );
    }

    let cases = without_parts_of_other_cases(candidates, left_out);
    if cases.is_empty() {
        return folder_error(
            "the files of the folder only include each other, and none shows a kernel; \
             add a case that includes them",
        );
    }
    cases
}

fn load_candidates(root: &Path, left_out: &mut Vec<String>) -> Vec<Candidate> {
    let is_hidden_folder =
        |entry: &DirEntry| entry.file_type().is_dir() && is_hidden(entry.path(), root);
    let entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_hidden_folder(entry));

    let mut candidates = Vec::new();
    for entry in entries {
        let path = match &entry {
            Ok(entry) => entry.path(),
            Err(error) => error.path().unwrap_or(root),
        };
        let case = match action_for(&entry, path, root) {
            Action::Load => {
                let path_in_corpus = path
                    .strip_prefix(root)
                    .expect("the walk stays under its root");
                load_file_in_corpus(path, path_in_corpus, "")
            }
            Action::Fail { message } => Err(CaseError::of_file(path.display(), message)),
            Action::LeaveOut { reason } => {
                left_out.push(format!("{}: {reason}", path.display()));
                continue;
            }
            Action::Ignore => continue,
        };
        let path = path.to_owned();
        candidates.push(Candidate { path, case });
    }
    candidates
}

/// What to do with one entry of a folder.
enum Action {
    Load,
    /// The entry may be a case or hold some, and cannot be read.
    Fail {
        message: String,
    },
    /// The entry is no case, but the user may think so and has to be told.
    LeaveOut {
        reason: String,
    },
    Ignore,
}

fn action_for(entry: &Result<DirEntry, walkdir::Error>, path: &Path, root: &Path) -> Action {
    let leave_out = |reason: &str| Action::LeaveOut {
        reason: reason.to_owned(),
    };

    if is_hidden(path, root) {
        return if is_case(path) {
            leave_out("it is hidden")
        } else {
            Action::Ignore
        };
    }

    match entry {
        Ok(entry) if entry.file_type().is_file() && is_c_case(path) => Action::Load,
        Ok(entry) if !is_case(path) || entry.file_type().is_dir() => Action::Ignore,
        Ok(entry) if entry.file_type().is_file() => Action::Load,
        Ok(_) => leave_out("it is not a regular file"),
        Err(error) if is_link_to_no_case(path) => leave_out(&describe_walk_error(error, path)),
        Err(error) => Action::Fail {
            message: describe_walk_error(error, path),
        },
    }
}

fn is_c_case(path: &Path) -> bool {
    formats::c_program::has_c_extension(path)
        && read_within_limit(path).is_ok_and(|text| {
            formats::c_program::is_c_program_with_case_header(&path.to_string_lossy(), &text)
        })
}

/// The root never counts as hidden, because the user has named it.
fn is_hidden(path: &Path, root: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    path != root && name.as_encoded_bytes().starts_with(b".")
}

/// A link without an extension does not count, because it may have stood for a folder of cases.
fn is_link_to_no_case(path: &Path) -> bool {
    path.extension().is_some() && !is_case(path) && path.is_symlink()
}

fn describe_walk_error(error: &walkdir::Error, path: &Path) -> String {
    // A loop of links is the only error of a walk that is not an IO error.
    let Some(error) = error.io_error() else {
        return "it is a link to a folder that holds it".to_owned();
    };

    if error.kind() == ErrorKind::NotFound
        && let Ok(target) = path.read_link()
    {
        let target = target.display();
        return format!("it is a link to `{target}`, which does not exist");
    }
    format!("cannot read it: {error}")
}

/// Leaves out each file that another case includes and that need not build on its own.
fn without_parts_of_other_cases(
    candidates: Vec<Candidate>,
    left_out: &mut Vec<String>,
) -> Vec<Result<Case, CaseError>> {
    let including_cases = including_cases(&candidates);

    let mut cases = Vec::new();
    for candidate in candidates {
        let canonical_path = candidate.path.canonicalize().ok();
        let including_case = canonical_path.and_then(|path| including_cases.get(&path));
        if including_case.is_some() && is_relocated_copy(&candidate.path) {
            continue;
        }
        if let Some(including_case) = including_case
            && has_nothing_to_test(&candidate)
        {
            left_out.push(format!(
                "{}: it shows no kernel, and `{including_case}` includes it",
                candidate.path.display()
            ));
        } else {
            cases.push(candidate.case);
        }
    }
    cases
}

/// Maps the canonical path of each file that another case includes or names to the first such case.
fn including_cases(candidates: &[Candidate]) -> HashMap<PathBuf, CaseId> {
    let mut including_cases = HashMap::new();
    for Candidate { path, case } in candidates {
        let Ok(case) = case else { continue };
        let own_path = path.canonicalize().ok();
        let folder = path.with_file_name("");

        for name in case.source.files.keys() {
            if let Ok(included_path) = folder.join(name).canonicalize()
                && own_path.as_ref() != Some(&included_path)
            {
                including_cases
                    .entry(included_path)
                    .or_insert_with(|| case.id().clone());
            }
        }
    }
    including_cases
}

/// Returns whether the file shows no kernel and asks for nothing but a build.
fn has_nothing_to_test(candidate: &Candidate) -> bool {
    match &candidate.case {
        Ok(case) => case.plan.is_build_only() && kernels(&case.plan.build.source).is_empty(),
        // The error may only mean that its own includes need the including case's options.
        Err(_) => read_within_limit(&candidate.path)
            .is_ok_and(|text| !formats::may_have_case_header(&text) && kernels(&text).is_empty()),
    }
}
