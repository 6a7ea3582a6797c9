//! Puts the interposer between an application and the driver under test.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

use super::{
    RECORD_FILE,
    record::{self, Record},
    shared::messages::TASK_VARIABLE,
};
use crate::agent::{protocol::application::InterposerSetup, system::os};

/// This is empty on a system for which the interposer is not built.
static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/interposer.so"));

/// Makes the command's loader take the interposer for its only driver. If this fails, the
/// command is left as it was.
pub fn install(setup: &InterposerSetup, command: &mut Command, scratch: &Path) -> Result<()> {
    ensure!(!LIBRARY.is_empty(), "that takes 64-bit Linux with glibc");

    let folder = scratch.join("interposer");
    let library = folder.join("libclmatrix-interposer.so");
    fs::create_dir(&folder)?;
    fs::write(&library, LIBRARY)?;
    // A loader would pass over a library that it cannot load, and the application would find no device.
    // SAFETY: The library does nothing until a loader calls it.
    unsafe { libloading::Library::new(&library) }
        .context("the temporary folder does not let a library be loaded from it")?;

    let record_file = scratch.join(RECORD_FILE);
    // A file with holes would crash the application if the disk filled up later.
    fs::write(&record_file, vec![0; size_of::<Record>()])?;

    os::select_driver(command, &library, &folder)?;
    command
        .env(record::RECORD_VARIABLE, record_file)
        .env(record::DRIVER_VARIABLE, &setup.driver_library)
        .env(
            record::PLATFORM_INDEX_VARIABLE,
            setup.platform_index.to_string(),
        )
        .env(
            record::DEVICE_INDEX_VARIABLE,
            setup.device_index.to_string(),
        )
        .env(record::DEVICE_NAME_VARIABLE, &setup.device_name);
    match &setup.task_folder {
        Some(folder) => command.env(TASK_VARIABLE, folder),
        None => command.env_remove(TASK_VARIABLE),
    };
    Ok(())
}

/// Returns the run-time libraries that a driver brings along in place of the system's.
///
/// A process holds one library of each name. If an application loads the system's older copy first,
/// such a driver no longer loads. `mapped_files` are those of a worker in which the driver has run.
pub fn libraries_to_preload(mapped_files: Vec<PathBuf>) -> Vec<PathBuf> {
    const SHARED_NAMES: [&str; 2] = ["libstdc++.so.", "libtbb.so."];
    const SYSTEM_FOLDERS: [&str; 4] = ["/usr/lib", "/usr/lib64", "/lib", "/lib64"];

    let has_shared_name = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        SHARED_NAMES.iter().any(|start| name.starts_with(start))
    };
    let is_the_systems =
        |file: &PathBuf| SYSTEM_FOLDERS.iter().any(|folder| file.starts_with(folder));
    // `LD_PRELOAD` has no way to quote its separators.
    let has_separator = |file: &PathBuf| file.to_string_lossy().contains([' ', ':']);
    mapped_files
        .into_iter()
        .filter(|file| has_shared_name(file) && !is_the_systems(file) && !has_separator(file))
        .collect()
}
