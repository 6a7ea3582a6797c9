//! Tells from its path whether a file is a case, and what its id is.

use std::path::Path;

use itertools::Itertools;

use crate::model::CaseId;

/// A case file has one of these extensions, in upper or lower case.
const CASE_EXTENSIONS: [&str; 2] = ["cl", "program_test"];

/// Returns whether the path has the extension of a case file.
pub fn is_case(path: &Path) -> bool {
    let Some(extension) = path.extension() else {
        return false;
    };
    CASE_EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Returns the id of a case, which is its path under the corpus folder without the extension.
pub fn id_of(path_in_corpus: &Path) -> CaseId {
    with_slashes(&path_in_corpus.with_extension("")).into()
}

/// Spells a relative path with `/`, so that it is the same on every operating system.
pub fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).join("/")
}
