//! Small services of the machine: its boot, its kernel, its processor and its disk.

use std::{
    ffi::CStr,
    fs::{self, File},
    io, mem,
    path::Path,
    process::Command,
};

/// Returns a text that is different after every reboot.
pub fn boot_id() -> Option<String> {
    if cfg!(target_os = "macos") {
        return sysctl("kern.bootsessionuuid");
    }
    let boot_id = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    Some(boot_id.trim().to_owned())
}

pub fn kernel_release() -> Option<String> {
    // SAFETY: All zeros is a valid `utsname`, and `uname` fills it with terminated strings.
    unsafe {
        let mut names: libc::utsname = mem::zeroed();
        if libc::uname(&raw mut names) != 0 {
            return None;
        }
        let release = CStr::from_ptr(names.release.as_ptr());
        Some(release.to_string_lossy().into_owned())
    }
}

pub fn processor_name() -> Option<String> {
    if cfg!(target_os = "macos") {
        return sysctl("machdep.cpu.brand_string");
    }
    let cpuinfo = fs::read_to_string("/proc/cpuinfo").ok()?;
    let mut lines = cpuinfo.lines();
    let model_line = lines.find(|line| line.starts_with("model name"))?;
    let (_key, name) = model_line.split_once(':')?;
    Some(name.trim().to_owned())
}

fn sysctl(name: &str) -> Option<String> {
    let output = Command::new("/usr/sbin/sysctl")
        .args(["-n", name])
        .output()
        .ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Writes a folder's entries to disk. Until then, a power cut can lose the name of a new file.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

/// Returns whether the file belongs to this user or to root, and not just anyone may write to it.
pub fn is_only_the_users(file: &std::path::Path) -> std::io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    const ROOT: u32 = 0;
    const WRITABLE_BY_OTHERS: u32 = 0o002;

    let metadata = file.metadata()?;
    // SAFETY: The call has no arguments, and cannot fail.
    let user = unsafe { libc::geteuid() };
    Ok([user, ROOT].contains(&metadata.uid()) && metadata.mode() & WRITABLE_BY_OTHERS == 0)
}
