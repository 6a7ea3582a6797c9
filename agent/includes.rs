//! Puts the files that a Plan includes where a compiler finds them.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::model::Plan;

/// Returns the folder for `-I`. It is new each time, since a driver may remember a header by its path.
pub fn write_for_worker(plan: &Plan, scratch: &Path) -> io::Result<Option<PathBuf>> {
    if plan.build.includes.is_empty() {
        return Ok(None);
    }
    let folder = tempfile::tempdir_in(scratch)?.keep().join(plan.build.include_folder());
    fs::create_dir_all(&folder)?;
    for (name, text) in &plan.build.includes {
        write(&folder.join(name), text)?;
    }
    Ok(Some(folder))
}

/// Files that are beside the case file already stay as they are.
pub fn write_beside(plan: &Plan, case_file: &Path) -> Result<()> {
    for (name, text) in &plan.build.includes {
        let file = case_file.with_file_name(name);
        if !file.exists() {
            write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        }
    }
    Ok(())
}

fn write(file: &Path, text: &[u8]) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(file, text)
}
