//! Reads the bytes of a case file, or of a file that it includes, within the size limit.

use std::{
    fs,
    io::{self, ErrorKind},
    path::Path,
};

use crate::model::limits;

/// Reads a regular file, and refuses one that is larger than a case file may be.
pub fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limits::CASE_FILE as u64 {
        let limit = limits::describe_size(limits::CASE_FILE);
        return Err(io::Error::other(format!(
            "it is larger than the limit of {limit} for a case file"
        )));
    }
    fs::read(path)
}

/// Works like [`read_within_limit`], but returns `None` if there is no such file.
///
/// A folder counts as no file, because a compiler that looks for an included file passes over it.
pub fn read_if_present(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read_within_limit(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if means_no_such_file(&error) || path.is_dir() => Ok(None),
        Err(error) => Err(error),
    }
}

fn means_no_such_file(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
    )
}
