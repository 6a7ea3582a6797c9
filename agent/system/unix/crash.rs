//! How a worker dies, and what that says.

use std::{os::unix::process::ExitStatusExt, process::ExitStatus};

use crate::agent::protocol::CrashMarkers;

/// No core file, which takes seconds to write; the marks and a backtrace on stderr instead.
#[cfg_attr(
    not(any(target_env = "gnu", target_os = "macos")),
    expect(unused_variables)
)]
pub fn prepare_for_crashes(marks: CrashMarkers) {
    // SAFETY: the pointer is to a live value.
    unsafe {
        libc::setrlimit(
            libc::RLIMIT_CORE,
            &libc::rlimit {
                rlim_cur: 0,
                rlim_max: 0,
            },
        )
    };
    #[cfg(any(target_env = "gnu", target_os = "macos"))]
    backtrace::install(marks);
}

#[cfg(any(target_env = "gnu", target_os = "macos"))]
mod backtrace {
    use std::{ffi::c_void, io, ptr::null_mut, sync::OnceLock};

    use super::CrashMarkers;
    use crate::model::limits;

    static MARKS: OnceLock<CrashMarkers> = OnceLock::new();

    unsafe extern "C" {
        fn backtrace(frames: *mut *mut c_void, room: i32) -> i32;
        fn backtrace_symbols_fd(frames: *const *mut c_void, count: i32, descriptor: i32);
    }

    /// Not for `SIGFPE`: drivers handle that themselves, since kernels may divide by zero.
    pub fn install(marks: CrashMarkers) {
        MARKS.get_or_init(|| marks);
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

    /// Code that does not check an allocation crashes on the null pointer, and says nothing.
    fn is_memory_short() -> bool {
        if io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM) {
            return true;
        }
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let kind = libc::MAP_PRIVATE | libc::MAP_ANON;
        // SAFETY: the new mapping is never used, and goes with the process.
        let room = unsafe { libc::mmap(null_mut(), limits::SPARE_MEMORY, access, kind, -1, 0) };
        room == libc::MAP_FAILED
    }

    fn write_mark(mark: &str) {
        // SAFETY: the text has the stated length.
        unsafe { libc::write(libc::STDERR_FILENO, mark.as_ptr().cast(), mark.len()) };
    }

    extern "C" fn report(signal: i32) {
        if let Some(marks) = MARKS.get() {
            if is_memory_short() {
                write_mark(&marks.memory_short);
            }
            write_mark(&marks.crashed);
        }
        let mut frames = [null_mut(); 48];
        // SAFETY: see `install`. The signal is delivered again, unhandled, once this returns.
        unsafe {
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
