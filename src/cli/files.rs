//! Writes the files that `--out` names, and never leaves half of one.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};

use crate::{
    corpus,
    model::{CaseInfo, Plan, plan::Build},
    opencl_c::source,
};

/// Says whether both paths exist and lead to the same file.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    match (first.canonicalize(), second.canonicalize()) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}

/// Writes a file and any folders above it. An earlier file of that name stays until the new one is
/// whole.
pub fn write(path: &Path, write_content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let written = if must_not_be_replaced(path) {
        write_in_place(path, write_content)
    } else {
        write_and_rename(path, write_content)
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// A device, a pipe or a symbolic link has to stay what it is.
fn must_not_be_replaced(path: &Path) -> bool {
    let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
    is_special || path.is_symlink()
}

fn write_in_place(
    path: &Path,
    write_content: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    write_content(&mut File::create(path)?)
}

fn write_and_rename(
    path: &Path,
    write_content: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let folder = path::absolute(path)?.with_file_name("");
    fs::create_dir_all(&folder)?;

    // `File::create_new` gives the usual permissions, where tempfile's own would be the owner's alone.
    let temporary = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    let mut writer = BufWriter::new(temporary);
    write_content(&mut writer)?;

    let temporary = writer
        .into_inner()
        .map_err(io::IntoInnerError::into_error)?;
    temporary.persist(path)?;
    Ok(())
}

/// Writes a Plan as a case file, after the headers and data files that it needs beside it.
/// Returns those of them that are new.
pub fn write_case(plan: &Plan, info: &CaseInfo, case_file: &Path) -> Result<Vec<PathBuf>> {
    let contents = corpus::write_case_file(plan, info).map_err(|error| anyhow!(error))?;
    let mut new_files = write_headers(&plan.build, case_file)?;
    new_files.extend(write_data_files(plan, case_file)?);
    write(case_file, |file| Ok(file.write_all(&contents)?))?;
    Ok(new_files)
}

/// Copies a build's headers to where a case in `case_file` finds them, and returns the new files.
///
/// If a different file has the place of one header, this fails before it writes any.
pub fn write_headers(build: &Build, case_file: &Path) -> Result<Vec<PathBuf>> {
    let mut missing_headers = Vec::new();
    for (name, text) in &build.includes {
        let path = case_file.with_file_name(name);
        if path.exists() {
            ensure_same_header(&path, text)?;
        } else {
            missing_headers.push((path, text));
        }
    }

    let mut new_files = Vec::new();
    for (path, text) in missing_headers {
        write(&path, |file| Ok(file.write_all(text)?))?;
        new_files.push(path);
    }
    Ok(new_files)
}

/// Writes the data files of a Plan to where a case in `case_file` finds them, and returns those
/// that are new. A file's name follows from its contents, so one that is there already stays.
pub fn write_data_files(plan: &Plan, case_file: &Path) -> Result<Vec<PathBuf>> {
    let mut new_files = Vec::new();
    for (name, bytes) in plan.data_files() {
        let path = case_file.with_file_name(name);
        if path.exists() {
            let existing =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(
                existing == **bytes,
                "{} differs from the data that the case needs; give --out another folder",
                path.display()
            );
        } else {
            write(&path, |file| Ok(file.write_all(bytes)?))?;
            new_files.push(path);
        }
    }
    Ok(new_files)
}

fn ensure_same_header(path: &Path, header: &[u8]) -> Result<()> {
    let existing = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        source::normalised(&existing).trim_ascii_end()
            == source::normalised(header).trim_ascii_end(),
        "{} differs from the header that the case includes; give --out another folder",
        path.display()
    );
    Ok(())
}
