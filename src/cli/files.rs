//! Writes the files that `--out` names.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};

use crate::{model::plan::Build, opencl_c::source};

/// Whether both exist and are one file, under whatever names.
pub fn is_same(first: &Path, second: &Path) -> bool {
    first
        .canonicalize()
        .is_ok_and(|first| second.canonicalize().is_ok_and(|it| it == first))
}

/// An earlier file of that name stays until the new one is whole.
pub fn write(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let whole = || {
        // A device or a pipe must not be replaced.
        if path.metadata().is_ok_and(|it| !it.is_file()) || path.is_symlink() {
            return write(&mut File::create(path)?);
        }
        let folder = std::path::absolute(path)?.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut file =
            BufWriter::new(tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?);
        write(&mut file)?;
        file.into_inner()
            .map_err(io::IntoInnerError::into_error)?
            .persist(path)?;
        Ok(())
    };
    whole().with_context(|| format!("cannot write {}", path.display()))
}

/// Copies a build's headers to where a case in `case_file` finds them, and returns the new files.
/// Where another file has a header's place, nothing is written.
pub fn write_headers(build: &Build, case_file: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut missing = Vec::new();
    for (name, text) in &build.includes {
        let path = case_file.with_file_name(name);
        if !path.exists() {
            missing.push((path, text));
            continue;
        }
        let there = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            source::plain(&there).trim_ascii_end() == source::plain(text).trim_ascii_end(),
            "{} differs from the header that the case includes; give --out another folder",
            path.display()
        );
    }
    for (path, text) in &missing {
        write(path, |file| Ok(file.write_all(text)?))?;
    }
    Ok(missing.into_iter().map(|(path, _)| path).collect())
}
