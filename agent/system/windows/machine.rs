//! Small services of the machine: its boot, its kernel, its processor and its disk.

use std::{io, path::Path};

use windows_registry::LOCAL_MACHINE;

const PREFETCH_KEY: &str =
    r"SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters";
const VERSION_KEY: &str = r"SOFTWARE\Microsoft\Windows NT\CurrentVersion";
const FIRST_PROCESSOR_KEY: &str = r"HARDWARE\DESCRIPTION\System\CentralProcessor\0";

/// Returns a text that is different after every reboot. It is a count that Windows keeps.
pub fn boot_id() -> Option<String> {
    let key = LOCAL_MACHINE.open(PREFETCH_KEY).ok()?;
    let boot_count = key.get_u32("BootId").ok()?;
    Some(boot_count.to_string())
}

/// Returns the build with its monthly update, such as `26100.2605`.
pub fn kernel_release() -> Option<String> {
    let key = LOCAL_MACHINE.open(VERSION_KEY).ok()?;
    let build = key.get_string("CurrentBuildNumber").ok()?;
    let update = key.get_u32("UBR").unwrap_or(0);
    Some(format!("{build}.{update}"))
}

pub fn processor_name() -> Option<String> {
    let key = LOCAL_MACHINE.open(FIRST_PROCESSOR_KEY).ok()?;
    let name = key.get_string("ProcessorNameString").ok()?;
    Some(name.trim().to_owned())
}

/// Does nothing here, because NTFS writes the name of a new file together with the file.
pub fn sync_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// Access lists are not read here, so any file counts as the user's.
pub fn is_only_the_users(_file: &std::path::Path) -> std::io::Result<bool> {
    Ok(true)
}
