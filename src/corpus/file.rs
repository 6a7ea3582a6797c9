//! Reads one case from the disk, with the files that it includes or names.

use std::{
    fs,
    io::{self, ErrorKind},
    path::Path,
};

use super::{CaseError, case_files::CaseFiles, other_languages, parse::parse_beside, walk::id_of};
use crate::model::{Case, header_path, limits, plan::preprocessor};

/// One file, whose id is its name without the extension.
pub fn load_file(path: &Path) -> Result<Case, CaseError> {
    load_file_with_options(path, "")
}

/// As [`load_file`], with more build options, whose paths start from the working folder.
pub fn load_file_with_options(path: &Path, options: &str) -> Result<Case, CaseError> {
    load_as(
        path,
        Path::new(path.file_name().unwrap_or_default()),
        options,
    )
}

/// `relative` gives the case its id.
pub fn load_as(path: &Path, relative: &Path, options: &str) -> Result<Case, CaseError> {
    let text = read_limited(path).map_err(|error| CaseError::of_file(path.display(), error))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let reader = |name: &str| read_if_there(&folder.join(name));
    let mut beside = CaseFiles::new(&reader);
    beside.more_options = options_from_folder(options, Some(folder));
    beside.working_folder = way_to_working_folder(folder);
    let file = relative.file_name().unwrap_or_default().to_string_lossy();
    if let Some(kind) = other_languages::looks_like(&file, &text) {
        let why = format!("this is no kernel: it looks like {kind}");
        return Err(CaseError::of_file(path.display(), why));
    }
    parse_beside(
        id_of(relative),
        &path.display().to_string(),
        &file,
        text,
        &mut beside,
    )
}

/// Options from the command line as a case in `folder` has to state them. A path that leads out
/// of that folder becomes absolute.
pub fn options_from_folder(options: &str, folder: Option<&Path>) -> String {
    let folder = folder.and_then(real_path);
    preprocessor::rewrite(options, |option| {
        let path = option
            .path()
            .filter(|path| !header_path::is_absolute(path))?;
        let path = real_path(Path::new(&path))?;
        let inside = folder
            .as_ref()
            .and_then(|folder| header_path::inside(&path, folder));
        Some(preprocessor::path_value(inside.unwrap_or(&path)))
    })
}

/// Absolute and without links, if it exists.
fn real_path(path: &Path) -> Option<String> {
    let real = Path::new(".").join(path).canonicalize().ok()?;
    // Windows marks such a path with a prefix that compilers do not take.
    let real = real
        .to_str()?
        .replace(r"\\?\UNC\", r"\\")
        .replace(r"\\?\", "");
    Some(header_path::plain(&real))
}

fn way_to_working_folder(folder: &Path) -> Option<String> {
    let working_folder = real_path(Path::new(""))?;
    let folder = real_path(folder)?;
    let mut ways_up = (0..=folder.matches('/').count()).map(|steps| "../".repeat(steps));
    let relative = ways_up.find_map(|up| {
        let down = header_path::inside(&working_folder, &header_path::joined(&folder, &up))?;
        Some(header_path::joined(&up, down))
    });
    // Windows has no way from one drive to another.
    Some(relative.unwrap_or(working_folder))
}

/// A compiler that looks for a header also passes over a folder of that name.
pub fn read_if_there(path: &Path) -> io::Result<Option<Vec<u8>>> {
    use ErrorKind::{InvalidFilename, NotADirectory, NotFound};
    match read_limited(path) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename) => {
            Ok(None)
        }
        Err(_) if path.is_dir() => Ok(None),
        read => read.map(Some),
    }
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
