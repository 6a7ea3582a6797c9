//! Stands in for `unix/roots.rs` on the systems that have no mount namespaces.

use std::{io, path::PathBuf, process::Command};

pub fn libc_version() -> Option<String> {
    None
}

pub fn overlay_usr(_: &mut Command, _: &[PathBuf]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
