//! Puts copies of the files that a Plan includes where a compiler finds them, and no others.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

use crate::model::Plan;

/// An empty folder among the copies. It is deep, so that `../name.h` leads nowhere from it either.
const EMPTY: &str = ".empty/_/_/_/_/_";

/// Returns the folder that stands for the case's. It is new each time, since a driver may remember
/// a header by its path.
pub fn write_for_worker(plan: &Plan, scratch: &Path) -> io::Result<Option<PathBuf>> {
    let build = &plan.build;
    if !build.may_read_files() {
        return Ok(None);
    }
    let folder = tempfile::tempdir_in(scratch)?
        .keep()
        .join(build.include_folder());
    fs::create_dir_all(folder.join(EMPTY))?;
    for searched in build.search_folders() {
        fs::create_dir_all(folder.join(searched))?;
    }
    for (name, text) in &build.includes {
        let file = folder.join(name);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, &**text)?;
    }
    Ok(Some(folder))
}

/// Keeps the worker in an empty folder while it lives. PoCL, Intel's run time and Oclgrind look for
/// a header in the working folder before any `-I`.
pub struct AwayFromOriginals {
    /// There is none if it has been deleted.
    working_folder: Option<PathBuf>,
}

impl AwayFromOriginals {
    pub fn go(include_folder: &Path) -> io::Result<Self> {
        let working_folder = env::current_dir().ok();
        env::set_current_dir(include_folder.join(EMPTY))?;
        Ok(Self { working_folder })
    }
}

impl Drop for AwayFromOriginals {
    fn drop(&mut self) {
        if let Some(folder) = &self.working_folder {
            env::set_current_dir(folder).ok();
        }
    }
}
