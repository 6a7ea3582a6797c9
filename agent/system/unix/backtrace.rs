//! The signal handler that writes a backtrace to stderr when a worker crashes.
//!
//! The heap may be what broke, so the handler and all that it calls must not allocate or lock.

use std::{ffi::c_void, io, mem, ptr::null_mut, sync::OnceLock};

use crate::{agent::protocol::CrashMarkers, model::limits};

/// `SIGFPE` is left out. Drivers handle that themselves, since kernels may divide by zero.
const CRASH_SIGNALS: [i32; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGABRT];
const MAX_FRAMES: usize = 48;

static MARKERS: OnceLock<CrashMarkers> = OnceLock::new();

unsafe extern "C" {
    fn backtrace(frames: *mut *mut c_void, capacity: i32) -> i32;
    fn backtrace_symbols_fd(frames: *const *mut c_void, count: i32, descriptor: i32);
}

pub fn install_signal_handler(markers: CrashMarkers) {
    MARKERS.get_or_init(|| markers);

    // The first call of `backtrace` loads a library, which allocates. Later calls do not.
    let mut frames = [null_mut()];
    // SAFETY: The buffer has room for one frame.
    unsafe { backtrace(frames.as_mut_ptr(), 1) };

    // SAFETY: All zeros is a valid `sigaction`.
    let mut action: libc::sigaction = unsafe { mem::zeroed() };
    action.sa_sigaction = handle_crash as extern "C" fn(i32) as usize;
    action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
    for signal in CRASH_SIGNALS {
        // SAFETY: The pointer is to a live value, and the handler does not allocate.
        unsafe { libc::sigaction(signal, &raw const action, null_mut()) };
    }
}

extern "C" fn handle_crash(signal: i32) {
    if let Some(markers) = MARKERS.get() {
        if is_memory_short() {
            write_to_stderr(&markers.memory_short);
        }
        write_to_stderr(&markers.crashed);
    }

    let mut frames = [null_mut(); MAX_FRAMES];
    // SAFETY: The buffer has the stated capacity, and only the frames that were filled are printed.
    // Neither call allocates, since `backtrace` has been called once before.
    unsafe {
        let count = backtrace(frames.as_mut_ptr(), MAX_FRAMES as i32);
        // The first frame is this handler's own.
        backtrace_symbols_fd(frames[1..].as_ptr(), count - 1, libc::STDERR_FILENO);
    }

    // The signal is delivered again once this handler returns, and then ends the process.
    // SAFETY: Both functions may be called in a signal handler.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// Looks for a shortage behind the crash. Code that does not check an allocation crashes on the
/// null pointer, and prints nothing.
fn is_memory_short() -> bool {
    if io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM) {
        return true;
    }

    let protection = libc::PROT_READ | libc::PROT_WRITE;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
    // SAFETY: The new mapping is never used, and ends with the process.
    let probe = unsafe { libc::mmap(null_mut(), limits::SPARE_MEMORY, protection, flags, -1, 0) };
    probe == libc::MAP_FAILED
}

fn write_to_stderr(text: &str) {
    // SAFETY: The text has the stated length.
    unsafe { libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len()) };
}
