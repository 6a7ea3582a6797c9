//! Gives a process a `/usr` of its own, in which a driver's files lie over the machine's.
//!
//! The process gets a mount namespace, so nothing changes for any other. It keeps its user, its
//! home, its devices and its process id.

use std::{
    ffi::{CStr, CString},
    io,
    os::unix::{ffi::OsStrExt, process::CommandExt},
    path::PathBuf,
    process::Command,
    ptr,
    sync::LazyLock,
};

use bstr::ByteSlice;

/// Returns the version of the GNU C library, or `None` on a system with another.
pub fn libc_version() -> Option<String> {
    // This is needed for each worker and each file that it maps, and asking starts a process.
    static VERSION: LazyLock<Option<String>> = LazyLock::new(ask_for_libc_version);
    VERSION.clone()
}

fn ask_for_libc_version() -> Option<String> {
    let output = Command::new("getconf")
        .arg("GNU_LIBC_VERSION")
        .output()
        .ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    Some(text.strip_prefix("glibc ")?.trim().to_owned())
}

/// Makes the command see the `usr` folders of these roots as one. An earlier one hides the later.
pub fn overlay_usr(command: &mut Command, roots: &[PathBuf]) -> io::Result<()> {
    let escaped_folders = roots.iter().map(|root| {
        let folder = root.join("usr");
        let bytes = folder.as_os_str().as_bytes();
        bytes
            .replace("\\", "\\\\")
            .replace(":", "\\:")
            .replace(",", "\\,")
    });
    let options = [&b"lowerdir="[..], &bstr::join(":", escaped_folders)].concat();
    let options = CString::new(options)?;
    // SAFETY: The calls have no arguments, and cannot fail.
    let (user, group) = unsafe { (libc::geteuid(), libc::getegid()) };
    let user_map = format!("{user} {user} 1");
    let group_map = format!("{group} {group} 1");

    let enter = move || {
        // Only root can do without a user namespace, which would hide other users' files from it.
        if unshare(libc::CLONE_NEWNS).is_err() {
            unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS)?;
            write_file(c"/proc/self/setgroups", "deny")?;
            write_file(c"/proc/self/uid_map", &user_map)?;
            write_file(c"/proc/self/gid_map", &group_map)?;
        }
        // Without this, the next mount would show on the whole machine.
        mount(c"none", c"/", libc::MS_REC | libc::MS_SLAVE, None)?;
        mount(c"overlay", c"/usr", libc::MS_RDONLY, Some(&options))
    };
    // SAFETY: The closure makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(enter) };
    Ok(())
}

fn check(status: libc::c_int) -> io::Result<libc::c_int> {
    match status {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(status),
    }
}

fn unshare(flags: libc::c_int) -> io::Result<()> {
    // SAFETY: The call touches no memory.
    check(unsafe { libc::unshare(flags) }).map(drop)
}

fn mount(
    kind: &CStr,
    target: &CStr,
    flags: libc::c_ulong,
    options: Option<&CStr>,
) -> io::Result<()> {
    let options = options.map_or(ptr::null(), CStr::as_ptr).cast();
    // SAFETY: All strings are terminated, and the options may be null.
    let status = unsafe {
        libc::mount(
            kind.as_ptr(),
            target.as_ptr(),
            kind.as_ptr(),
            flags,
            options,
        )
    };
    check(status).map(drop)
}

fn write_file(path: &CStr, text: &str) -> io::Result<()> {
    // SAFETY: The path is terminated, and the length is that of the text. `exec` closes the file.
    unsafe {
        let file = check(libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_CLOEXEC))?;
        check(libc::write(file, text.as_ptr().cast(), text.len()) as libc::c_int).map(drop)
    }
}
