//! How a worker dies, and what that says.

use std::{os::unix::process::ExitStatusExt, process::ExitStatus};

/// No core file, which takes seconds to write; `mark` and a backtrace on stderr instead.
#[cfg_attr(not(any(target_env = "gnu", target_os = "macos")), expect(unused_variables))]
pub fn prepare_for_crashes(mark: String) {
    // SAFETY: the pointer is to a live value.
    unsafe { libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 }) };
    #[cfg(any(target_env = "gnu", target_os = "macos"))]
    backtrace::install(mark);
}

#[cfg(any(target_env = "gnu", target_os = "macos"))]
mod backtrace {
    use std::{ffi::c_void, ptr::null_mut, sync::OnceLock};

    static MARK: OnceLock<String> = OnceLock::new();

    unsafe extern "C" {
        fn backtrace(frames: *mut *mut c_void, room: i32) -> i32;
        fn backtrace_symbols_fd(frames: *const *mut c_void, count: i32, descriptor: i32);
    }

    /// Not for `SIGFPE`: drivers handle that themselves, since kernels may divide by zero.
    pub fn install(mark: String) {
        MARK.get_or_init(|| mark);
        // SAFETY: the first `backtrace` loads a library, so it is made here; later ones, and the
        // handler's other calls, do not allocate.
        unsafe {
            backtrace([null_mut()].as_mut_ptr(), 1);
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = report as extern "C" fn(i32) as usize;
            action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
            for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGABRT] {
                libc::sigaction(signal, &raw const action, null_mut());
            }
        }
    }

    extern "C" fn report(signal: i32) {
        let mark = MARK.get().map_or("", String::as_str);
        let mut frames = [null_mut(); 48];
        // SAFETY: see `install`. The signal is delivered again, unhandled, once this returns.
        unsafe {
            libc::write(libc::STDERR_FILENO, mark.as_ptr().cast(), mark.len());
            let count = backtrace(frames.as_mut_ptr(), frames.len() as i32);
            backtrace_symbols_fd(frames[1..].as_ptr(), count - 1, libc::STDERR_FILENO);
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

/// What ended a process: `SIGSEGV`.
pub fn cause_of_death(status: ExitStatus) -> String {
    let Some(signal) = status.signal() else {
        return format!("exit code {}", status.code().unwrap_or_default());
    };
    // The standard library writes `signal: 11 (SIGSEGV)`.
    let text = ExitStatus::from_raw(signal).to_string();
    text.split(['(', ')']).nth(1).unwrap_or(&text).to_owned()
}

/// Whether a user, a resource limit or a shortage of memory ended the process, and not its own code.
pub fn was_killed(status: ExitStatus) -> bool {
    use libc::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
    matches!(
        status.signal(),
        Some(SIGKILL | SIGTERM | SIGINT | SIGHUP | SIGQUIT | SIGXCPU | SIGXFSZ)
    )
}
