//! Writes the files that `--out` names.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::Context;

/// Whether both exist and are one file, under whatever names.
pub fn is_same(first: &Path, second: &Path) -> bool {
    first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|it| it == first))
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
        std::fs::create_dir_all(&folder)?;
        let mut file =
            BufWriter::new(tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?);
        write(&mut file)?;
        file.into_inner().map_err(io::IntoInnerError::into_error)?.persist(path)?;
        Ok(())
    };
    whole().with_context(|| format!("cannot write {}", path.display()))
}
