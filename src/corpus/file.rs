//! Loads one case from the disk, with the files that it includes or names.

use std::path::Path;

use super::{
    CaseError,
    case_files::CaseFiles,
    case_names::id_of,
    disk::{read_if_present, read_within_limit},
    option_paths::{options_for_case_folder, path_to_working_folder},
    other_languages,
    parse::UnparsedCase,
};
use crate::model::Case;

/// Loads a case whose id is the name of its file without the extension.
pub fn load_file(path: &Path) -> Result<Case, CaseError> {
    load_file_with_options(path, "")
}

/// Works like [`load_file`], and adds build options, whose paths start from the working folder.
pub fn load_file_with_options(path: &Path, options: &str) -> Result<Case, CaseError> {
    let file_name = path.file_name().unwrap_or_default();
    load_file_in_corpus(path, Path::new(file_name), options)
}

/// Loads a case whose id follows from `path_in_corpus`, its path under the corpus folder.
pub fn load_file_in_corpus(
    path: &Path,
    path_in_corpus: &Path,
    options: &str,
) -> Result<Case, CaseError> {
    let text = read_within_limit(path)
        .map_err(|error| CaseError::of_file(path.display(), format!("cannot read it: {error}")))?;

    let file_name = path_in_corpus.file_name().unwrap_or_default();
    let file_name = file_name.to_string_lossy();
    if let Some(kind) = other_languages::looks_like(&file_name, &text) {
        let mut message = format!("this is no kernel: it looks like {kind}");
        if file_name.to_ascii_lowercase().ends_with(".h") {
            message += "; name the .cl file that includes it";
        }
        return Err(CaseError::of_file(path.display(), message));
    }

    let folder = path.parent().unwrap_or(Path::new(""));
    let reader = |name: &str| read_if_present(&folder.join(name));
    let mut files = CaseFiles::new(&reader);
    files.extra_options = options_for_case_folder(options, Some(folder));
    files.working_folder = path_to_working_folder(folder);

    let unparsed = UnparsedCase {
        id: id_of(path_in_corpus),
        path_for_errors: &path.display().to_string(),
        file_name: &file_name,
        text,
    };
    unparsed.parse(&mut files)
}
