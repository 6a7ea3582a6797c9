//! The installed drivers, from the places where the Khronos loader looks for them.

mod devices;
mod graphics_kernel;
mod package;

use std::{
    env,
    ffi::OsString,
    io,
    os::windows::ffi::OsStringExt,
    path::{Path, PathBuf},
    process::Command,
};

use itertools::Itertools;
use windows_registry::LOCAL_MACHINE;

use crate::agent::protocol::LIBRARY_VARIABLE;

pub const HOW_TO_GET_A_DRIVER: &str = "Install your GPU's driver from its maker, or Intel's CPU \
    Runtime for OpenCL Applications; or name a driver's DLL with --icd";

pub fn installed_drivers() -> Option<Vec<PathBuf>> {
    let mut drivers = under_khronos_key();
    drivers.extend(graphics_kernel::drivers(driver_value_name()).unwrap_or_default());
    drivers.extend(devices::drivers(driver_value_name()));
    drivers.extend(package::opencl_on_12());
    drivers.extend(
        env::var_os("OCL_ICD_FILENAMES")
            .iter()
            .flat_map(env::split_paths),
    );
    drivers.retain(|driver| !driver.as_os_str().is_empty());
    // Most drivers are found in two ways, which need not agree on the letter case.
    let unique = drivers
        .into_iter()
        .unique_by(|driver| driver.as_os_str().to_ascii_lowercase());
    Some(unique.collect())
}

fn under_khronos_key() -> Vec<PathBuf> {
    let Ok(vendors) = LOCAL_MACHINE.open(r"SOFTWARE\Khronos\OpenCL\Vendors") else {
        return Vec::new();
    };
    let names = vendors.values().into_iter().flatten().map(|(name, _)| name);
    // A value other than zero switches a driver off.
    names
        .filter(|name| vendors.get_u32(name) == Ok(0))
        .map(PathBuf::from)
        .collect()
}

/// The value in an adapter's key that names its driver for a process like this one.
fn driver_value_name() -> &'static str {
    // Only a 32-bit process on a 64-bit system has this variable.
    let wow = cfg!(target_pointer_width = "32") && env::var_os("PROCESSOR_ARCHITEW6432").is_some();
    if wow {
        "OpenCLDriverNameWow"
    } else {
        "OpenCLDriverName"
    }
}

/// The text as Windows takes it, with a zero at its end.
fn to_wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}

/// The text up to the first zero.
fn from_wide(buffer: &[u16]) -> OsString {
    OsString::from_wide(buffer.split(|unit| *unit == 0).next().unwrap_or_default())
}

/// See `worker::entry`.
pub fn select_driver(command: &mut Command, library: &Path, _scratch: &Path) -> io::Result<()> {
    command.env(LIBRARY_VARIABLE, library);
    Ok(())
}
