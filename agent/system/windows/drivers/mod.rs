//! Finds the installed drivers, in all the places where the Khronos loader looks for them.

mod devices;
mod graphics_kernel;
mod package;
mod wide;

use std::{
    env, io,
    path::{Path, PathBuf},
    process::Command,
};

use itertools::Itertools;
use windows_registry::LOCAL_MACHINE;

use crate::agent::protocol::LIBRARY_VARIABLE;

pub const HOW_TO_GET_A_DRIVER: &str = "Install your GPU's driver from its maker, or Intel's CPU \
    Runtime for OpenCL Applications; or name a driver's DLL with --icd";

/// Returns the libraries of the installed drivers. The list is never `None` on Windows.
pub fn installed_drivers() -> Option<Vec<PathBuf>> {
    let mut drivers = drivers_under_khronos_key();
    drivers.extend(graphics_kernel::drivers(driver_value_name()).unwrap_or_default());
    drivers.extend(devices::drivers(driver_value_name()));
    drivers.extend(package::opencl_on_12());
    if let Some(libraries) = env::var_os("OCL_ICD_FILENAMES") {
        drivers.extend(env::split_paths(&libraries));
    }
    drivers.retain(|driver| !driver.as_os_str().is_empty());

    // Most drivers are found in two ways, which need not agree on the letter case.
    let unique_drivers = drivers
        .into_iter()
        .unique_by(|driver| driver.as_os_str().to_ascii_lowercase());
    Some(unique_drivers.collect())
}

/// Tells the worker which library to load. It does that without the loader, for the reason given in
/// `worker/api/entry/dispatch.rs`.
pub fn select_driver(command: &mut Command, library: &Path, _scratch: &Path) -> io::Result<()> {
    command.env(LIBRARY_VARIABLE, library);
    Ok(())
}

/// Each value under this key is named after a library. A value other than zero switches it off.
fn drivers_under_khronos_key() -> Vec<PathBuf> {
    let Ok(key) = LOCAL_MACHINE.open(r"SOFTWARE\Khronos\OpenCL\Vendors") else {
        return Vec::new();
    };
    let Ok(values) = key.values() else {
        return Vec::new();
    };

    values
        .map(|(library, _value)| library)
        .filter(|library| key.get_u32(library) == Ok(0))
        .map(PathBuf::from)
        .collect()
}

/// Returns the name of the value in an adapter's key that holds the driver for this kind of
/// process.
fn driver_value_name() -> &'static str {
    // Only a 32-bit process on a 64-bit system has this variable.
    let is_wow64 =
        cfg!(target_pointer_width = "32") && env::var_os("PROCESSOR_ARCHITEW6432").is_some();
    if is_wow64 {
        "OpenCLDriverNameWow"
    } else {
        "OpenCLDriverName"
    }
}
