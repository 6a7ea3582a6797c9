//! Reads an ICD file, the line of text that names a driver's library.

use std::{
    fs::File,
    io::Read,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use crate::opencl_c::source;

/// Only the start of the file is read, since it may be a large library.
const MAX_BYTES: u64 = 4096;
const UTF_16_BYTE_ORDER_MARK: &[u8] = b"\xff\xfe";

/// Returns the library that the file names, or the file itself if it is a library.
pub fn library_of(file: &Path) -> Result<PathBuf> {
    let mut contents = Vec::new();
    File::open(file)?
        .take(MAX_BYTES)
        .read_to_end(&mut contents)?;

    if contents.starts_with(UTF_16_BYTE_ORDER_MARK) {
        bail!("it is UTF-16; save it as UTF-8");
    }
    let is_binary = contents.contains(&0);
    if is_binary {
        return Ok(path::absolute(file)?);
    }

    let library = library_named_in(&contents)?;
    let relative_to_icd_file = file.with_file_name("").join(&library);
    if relative_to_icd_file.exists() {
        Ok(path::absolute(relative_to_icd_file)?)
    } else {
        Ok(library)
    }
}

fn library_named_in(contents: &[u8]) -> Result<PathBuf> {
    let text = source::normalised(contents);
    let first_line = text
        .lines()
        .map(<[u8]>::trim_ascii)
        .find(|line| !line.is_empty())
        .context("it is empty, and should name the driver's library")?;
    Ok(first_line.to_path()?.to_owned())
}
