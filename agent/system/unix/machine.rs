//! The machine: its boot, kernel, processor and disk.

use std::{
    ffi::CStr,
    fs::{self, File},
    io,
    path::Path,
    process::Command,
};

/// Differs after every reboot.
pub fn boot_id() -> Option<String> {
    if cfg!(target_os = "macos") {
        return sysctl("kern.bootsessionuuid");
    }
    crate::agent::system::read(Path::new("/proc/sys/kernel/random/boot_id"))
}

pub fn kernel_release() -> Option<String> {
    // SAFETY: `uname` fills the struct with terminated strings.
    unsafe {
        let mut names: libc::utsname = std::mem::zeroed();
        (libc::uname(&raw mut names) == 0).then(|| {
            CStr::from_ptr(names.release.as_ptr())
                .to_string_lossy()
                .into_owned()
        })
    }
}

pub fn processor() -> Option<String> {
    if cfg!(target_os = "macos") {
        return sysctl("machdep.cpu.brand_string");
    }
    let all = fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = all.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

fn sysctl(name: &str) -> Option<String> {
    let output = Command::new("/usr/sbin/sysctl")
        .args(["-n", name])
        .output()
        .ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// A new name is on disk only once its folder is.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}
