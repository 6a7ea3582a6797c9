//! Turns paths that start from the working folder into paths that start from a case's folder.

use std::path::Path;

use crate::model::{header_path, plan::preprocessor};

/// Rewrites build options from the command line as a case in `case_folder` has to state them.
///
/// A path that leads out of that folder becomes absolute. Without a folder, every path does.
pub fn options_for_case_folder(options: &str, case_folder: Option<&Path>) -> String {
    let case_folder = case_folder.and_then(canonical_path);

    preprocessor::rewrite(options, |option| {
        let path = option.path()?;
        if header_path::is_absolute(&path) {
            return None;
        }

        let absolute = canonical_path(Path::new(&path))?;
        let relative = case_folder
            .as_ref()
            .and_then(|folder| header_path::strip_folder(&absolute, folder));
        Some(preprocessor::quote_path(relative.unwrap_or(&absolute)))
    })
}

/// Returns the path that leads from a case's folder to the working folder.
pub fn path_to_working_folder(case_folder: &Path) -> Option<String> {
    let working_folder = canonical_path(Path::new(""))?;
    let case_folder = canonical_path(case_folder)?;

    let depth = case_folder.matches('/').count();
    for levels in 0..=depth {
        let path_up = "../".repeat(levels);
        let ancestor = header_path::join(&case_folder, &path_up);
        if let Some(path_down) = header_path::strip_folder(&working_folder, &ancestor) {
            return Some(header_path::join(&path_up, path_down));
        }
    }

    // On Windows, no relative path leads from one drive to another.
    Some(working_folder)
}

/// Returns the absolute path without links, or `None` if nothing exists there.
fn canonical_path(path: &Path) -> Option<String> {
    let canonical = Path::new(".").join(path).canonicalize().ok()?;

    // Windows marks a canonical path with a prefix that compilers do not take.
    let without_prefix = canonical
        .to_str()?
        .replace(r"\\?\UNC\", r"\\")
        .replace(r"\\?\", "");
    Some(header_path::normalize(&without_prefix))
}
