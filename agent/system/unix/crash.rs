//! Prepares a worker for crashes, and reads the exit status of one that has died.

use std::{os::unix::process::ExitStatusExt, process::ExitStatus};

use crate::agent::protocol::CrashMarkers;

/// Makes a crash write the markers and a backtrace to stderr, where the C library can give one.
/// Core files are switched off, because they take seconds to write.
#[cfg_attr(
    not(any(target_env = "gnu", target_os = "macos")),
    expect(unused_variables, reason = "this C library has no `backtrace`")
)]
pub fn install_crash_handler(markers: CrashMarkers) {
    let no_core_file = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: The pointer is to a live value.
    unsafe { libc::setrlimit(libc::RLIMIT_CORE, &raw const no_core_file) };

    #[cfg(any(target_env = "gnu", target_os = "macos"))]
    super::backtrace::install_signal_handler(markers);
}

/// Returns what ended a process, such as `SIGSEGV` or `exit code 1`.
pub fn cause_of_death(status: ExitStatus) -> String {
    match status.signal() {
        Some(signal) => signal_name(signal),
        None => format!("exit code {}", status.code().unwrap_or_default()),
    }
}

/// Takes the name out of the standard library's description, which is `signal: 11 (SIGSEGV)`.
fn signal_name(signal: i32) -> String {
    let description = ExitStatus::from_raw(signal).to_string();
    let name_in_brackets = description.split(['(', ')']).nth(1);
    name_in_brackets.unwrap_or(&description).to_owned()
}

/// Returns whether a user, a resource limit or a shortage of memory ended the process, and not its
/// own code.
pub fn was_killed(status: ExitStatus) -> bool {
    use libc::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
    matches!(
        status.signal(),
        Some(SIGKILL | SIGTERM | SIGINT | SIGHUP | SIGQUIT | SIGXCPU | SIGXFSZ)
    )
}
