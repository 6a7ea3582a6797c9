//! Makes sure that a compiler reads the copies of headers that a Plan holds, and no other files.
//!
//! The agent writes the copies with [`write_for_worker`]. The worker then builds inside an
//! [`EmptyWorkingFolder`], so that the originals are out of the compiler's reach.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

use crate::model::Plan;

/// This empty folder lies among the copies. It is deep, so that `../name.h` finds nothing either.
const EMPTY_FOLDER: &str = ".empty/_/_/_/_/_";

/// Writes the files that the Plan includes, and returns the folder that stands for the case's own.
/// Returns `None` if the build reads no files.
///
/// The folder is new each time, since a driver may remember a header by its path.
pub fn write_for_worker(plan: &Plan, scratch: &Path) -> io::Result<Option<PathBuf>> {
    let build = &plan.build;
    if !build.may_read_files() {
        return Ok(None);
    }

    let root = tempfile::tempdir_in(scratch)?.keep();
    let include_folder = root.join(build.include_folder());
    fs::create_dir_all(include_folder.join(EMPTY_FOLDER))?;
    for search_folder in build.search_folders() {
        fs::create_dir_all(include_folder.join(search_folder))?;
    }

    for (name, text) in &build.includes {
        let file = include_folder.join(name);
        if let Some(parent) = file.parent() {
            fs::create_dir_all(parent)?;
        }
        fs::write(file, &**text)?;
    }
    Ok(Some(include_folder))
}

/// Keeps the worker in an empty folder until it is dropped. That is needed because PoCL, Intel's
/// run time and Oclgrind look for a header in the working folder before any `-I`.
pub struct EmptyWorkingFolder {
    /// This is `None` if the previous working folder had been deleted.
    previous_folder: Option<PathBuf>,
}

impl EmptyWorkingFolder {
    pub fn enter(include_folder: &Path) -> io::Result<Self> {
        let previous_folder = env::current_dir().ok();
        env::set_current_dir(include_folder.join(EMPTY_FOLDER))?;
        Ok(Self { previous_folder })
    }
}

impl Drop for EmptyWorkingFolder {
    fn drop(&mut self) {
        if let Some(folder) = &self.previous_folder {
            env::set_current_dir(folder).ok();
        }
    }
}
