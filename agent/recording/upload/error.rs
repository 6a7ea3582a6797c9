//! Lists the errors on this machine that keep an upload from being tried at all.

use std::{
    io,
    path::{Path, PathBuf},
};

#[derive(Debug, thiserror::Error)]
pub enum UploadError {
    #[error(
        "uploading needs a token in CLMATRIX_TOKEN; `clmatrix token create NAME` on the server makes one"
    )]
    NoToken,
    #[error("cannot use the spool {}: {cause}", folder.display())]
    Spool { folder: PathBuf, cause: io::Error },
    #[error("cannot start the thread that uploads: {0}")]
    Thread(io::Error),
}

impl UploadError {
    /// Returns a function for `map_err` that adds the spool's folder to an error.
    pub fn in_spool(folder: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Spool {
            folder: folder.to_owned(),
            cause,
        }
    }
}
