//! Finds Oclgrind, the simulator that detects undefined behaviour, and switches its checks on.

use std::{
    env::consts::{DLL_PREFIX, DLL_SUFFIX},
    path::PathBuf,
};

use anyhow::Result;

use crate::{
    agent::{
        drivers::{
            Device,
            installed::{self, InstalledDriver},
            release::InstallableFamily,
        },
        running::discovery::{DiscoveryOptions, discover},
    },
    model::Plan,
};

/// Oclgrind's library is in one of these folders under its installation's prefix.
const LIBRARY_FOLDERS: [&str; 3] = ["lib/oclgrind", "lib", "lib64"];

/// Returns the device of the system's Oclgrind, or else of the newest that clmatrix has installed.
///
/// Oclgrind has no ICD file, so discovery alone misses it.
pub fn find_device() -> Result<Option<Device>> {
    let mut options = DiscoveryOptions::default();
    if let Some(library) = find_library() {
        options.icds.push(library);
    } else if let Some(driver) = newest_installed()? {
        options.installed.push(driver.into());
    } else {
        return Ok(None);
    }
    Ok(discover(&options)?.devices.pop())
}

fn newest_installed() -> Result<Option<InstalledDriver>> {
    let releases = installed::releases();
    match releases
        .iter()
        .rfind(|release| release.family == InstallableFamily::Oclgrind)
    {
        Some(release) => InstalledDriver::open(release),
        None => Ok(None),
    }
}

/// Starts from the `oclgrind` program, as that program itself does.
fn find_library() -> Option<PathBuf> {
    let program = which::which("oclgrind").ok()?;
    let prefix = program.parent()?.parent()?;
    let file_name = format!("{DLL_PREFIX}oclgrind-rt-icd{DLL_SUFFIX}");
    LIBRARY_FOLDERS
        .iter()
        .map(|folder| prefix.join(folder).join(&file_name))
        .find(|library| library.exists())
}

/// What Oclgrind looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checks {
    /// It finds bad addresses, divergent barriers and data races.
    Reliable,
    /// It also finds uses of uninitialised values. That check can be wrong, or crash.
    AlsoUninitialised,
}

/// Returns the Plan with the variables and options that switch these checks on.
pub fn with_checks(plan: &Plan, checks: Checks) -> Plan {
    let mut plan = plan.clone();
    let mut set = |name: &str, value: &str| plan.env.insert(name.into(), value.into());
    set("OCLGRIND_DATA_RACES", "1");
    set("OCLGRIND_MAX_ERRORS", "20");
    if checks == Checks::AlsoUninitialised {
        set("OCLGRIND_UNINITIALIZED", "1");
        // An optimiser folds a read of memory that nothing writes into a constant, and leaves
        // Oclgrind nothing to find.
        plan.build.add_options("-cl-opt-disable");
    }
    plan
}
