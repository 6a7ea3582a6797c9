//! The drivers of the registry.

use std::{
    env, io,
    path::{Path, PathBuf},
    process::Command,
};

use windows_registry::LOCAL_MACHINE;

use crate::agent::protocol::LIBRARY_VARIABLE;

pub const HOW_TO_GET_A_DRIVER: &str = "Install your GPU's driver from its maker, or Intel's CPU \
    Runtime for OpenCL Applications; or name a driver's DLL with --icd";

/// The drivers that the registry names: under Khronos, and under each display adapter.
pub fn installed_drivers() -> Option<Vec<PathBuf>> {
    const ADAPTERS: [&str; 2] = [
        r"SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}",
        r"SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}",
    ];
    let mut drivers = Vec::new();
    if let Ok(vendors) = LOCAL_MACHINE.open(r"SOFTWARE\Khronos\OpenCL\Vendors") {
        // A value other than zero switches a driver off.
        let names = vendors.values().into_iter().flatten().map(|(name, _)| name);
        drivers.extend(names.filter(|name| vendors.get_u32(name) == Ok(0)));
    }
    // Only a 32-bit process on a 64-bit system has this variable.
    let wow = cfg!(target_pointer_width = "32") && env::var_os("PROCESSOR_ARCHITEW6432").is_some();
    let value = if wow { "OpenCLDriverNameWow" } else { "OpenCLDriverName" };
    for class in ADAPTERS.iter().filter_map(|class| LOCAL_MACHINE.open(class).ok()) {
        for adapter in class.keys().into_iter().flatten().filter_map(|key| class.open(key).ok()) {
            let single = adapter.get_string(value).map(|name| vec![name]);
            drivers.extend(adapter.get_multi_string(value).or(single).unwrap_or_default());
        }
    }
    let mut drivers: Vec<_> =
        drivers.into_iter().filter(|it| !it.is_empty()).map(PathBuf::from).collect();
    drivers.extend(env::var_os("OCL_ICD_FILENAMES").iter().flat_map(env::split_paths));
    Some(drivers)
}

/// See `worker::entry`.
pub fn select_driver(command: &mut Command, library: &Path, _scratch: &Path) -> io::Result<()> {
    command.env(LIBRARY_VARIABLE, library);
    Ok(())
}
