//! The machine: its boot, kernel, processor and disk.

use std::{io, path::Path};

use windows_registry::LOCAL_MACHINE;

/// A count that Windows raises at every boot.
pub fn boot_id() -> Option<String> {
    let key =
        r"SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters";
    Some(
        LOCAL_MACHINE
            .open(key)
            .ok()?
            .get_u32("BootId")
            .ok()?
            .to_string(),
    )
}

/// The build with its monthly update: `26100.2605`.
pub fn kernel_release() -> Option<String> {
    let version = LOCAL_MACHINE
        .open(r"SOFTWARE\Microsoft\Windows NT\CurrentVersion")
        .ok()?;
    let build = version.get_string("CurrentBuildNumber").ok()?;
    Some(format!("{build}.{}", version.get_u32("UBR").unwrap_or(0)))
}

pub fn processor() -> Option<String> {
    let first = LOCAL_MACHINE
        .open(r"HARDWARE\DESCRIPTION\System\CentralProcessor\0")
        .ok()?;
    Some(
        first
            .get_string("ProcessorNameString")
            .ok()?
            .trim()
            .to_owned(),
    )
}

/// NTFS writes a new name with the file.
pub fn sync_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}
