//! How a worker dies, and what that says.

use std::{
    ffi::c_void,
    io::{self, Write},
    process::ExitStatus,
    ptr::null_mut,
    sync::OnceLock,
};

use bstr::ByteSlice;
use windows_sys::Win32::{
    Foundation::{
        DBG_TERMINATE_PROCESS, STATUS_ACCESS_VIOLATION, STATUS_COMMITMENT_LIMIT,
        STATUS_CONTROL_C_EXIT, STATUS_HEAP_CORRUPTION, STATUS_ILLEGAL_INSTRUCTION,
        STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_NO_MEMORY, STATUS_STACK_BUFFER_OVERRUN,
        STATUS_STACK_OVERFLOW,
    },
    System::{
        Diagnostics::Debug::{
            EXCEPTION_POINTERS, RtlCaptureStackBackTrace, SEM_FAILCRITICALERRORS,
            SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
            SetUnhandledExceptionFilter,
        },
        LibraryLoader::{
            GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GetModuleFileNameA, GetModuleHandleExA,
        },
        Threading::{GetCurrentProcess, TerminateProcess},
    },
};

use crate::agent::protocol::CrashMarkers;

static MARK: OnceLock<String> = OnceLock::new();

/// No dialog, which would wait for a click and so turn a crash into a hang; a mark and a backtrace
/// on stderr instead.
pub fn prepare_for_crashes(marks: CrashMarkers) {
    MARK.get_or_init(|| marks.crashed);
    // SAFETY: only sets flags and a handler of this process.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
        SetUnhandledExceptionFilter(Some(report));
    }
}

/// It does not allocate, since the heap may be what broke.
unsafe extern "system" fn report(exception: *const EXCEPTION_POINTERS) -> i32 {
    let mut frames = [null_mut(); 48];
    // SAFETY: the system passes a whole record, and the list has the stated room.
    unsafe {
        let record = &*(*exception).ExceptionRecord;
        let count =
            RtlCaptureStackBackTrace(0, frames.len() as u32, frames.as_mut_ptr(), null_mut());
        // Those before the place of the fault are this handler's and the system's.
        let (place, frames) = (record.ExceptionAddress, &frames[..count.into()]);
        let callers = frames
            .iter()
            .position(|frame| *frame == place)
            .map_or(0, |at| at + 1);
        // The process ends next, whether or not the agent still listens.
        write!(io::stderr(), "{}", MARK.get().map_or("", String::as_str))
            .and_then(|()| {
                [place]
                    .iter()
                    .chain(&frames[callers..])
                    .try_for_each(|it| print(*it))
            })
            .ok();
        TerminateProcess(GetCurrentProcess(), record.ExceptionCode.cast_unsigned())
    }
}

/// `amdocl64.dll+0x1234`. Compiled kernels are in no module.
fn print(address: *mut c_void) -> io::Result<()> {
    let (mut module, mut path) = (null_mut(), [0; 260]);
    // SAFETY: the address is only looked up, and the path has the stated room.
    let length = unsafe {
        let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
        if GetModuleHandleExA(flags, address.cast(), &raw mut module) == 0 || address.is_null() {
            return writeln!(io::stderr(), "{address:p}");
        }
        GetModuleFileNameA(module, path.as_mut_ptr(), path.len() as u32)
    };
    let name = path[..length as usize]
        .rsplit_str("\\")
        .next()
        .unwrap_or_default();
    writeln!(
        io::stderr(),
        "{}+{:#x}",
        name.as_bstr(),
        address.addr() - module.addr()
    )
}

/// What ended a process: `STATUS_ACCESS_VIOLATION`.
pub fn cause_of_death(status: ExitStatus) -> String {
    match status.code().unwrap_or_default() {
        STATUS_ACCESS_VIOLATION => "STATUS_ACCESS_VIOLATION".into(),
        STATUS_HEAP_CORRUPTION => "STATUS_HEAP_CORRUPTION".into(),
        STATUS_ILLEGAL_INSTRUCTION => "STATUS_ILLEGAL_INSTRUCTION".into(),
        STATUS_INTEGER_DIVIDE_BY_ZERO => "STATUS_INTEGER_DIVIDE_BY_ZERO".into(),
        // Also how `abort` ends a process.
        STATUS_STACK_BUFFER_OVERRUN => "STATUS_STACK_BUFFER_OVERRUN".into(),
        STATUS_STACK_OVERFLOW => "STATUS_STACK_OVERFLOW".into(),
        code @ (..0 | 0x4000_0000..) => format!("exception {code:#010X}"),
        code => format!("exit code {code}"),
    }
}

/// Whether a closed console, a shutdown or a shortage of memory ended the process, and not its own code.
pub fn was_killed(status: ExitStatus) -> bool {
    matches!(
        status.code(),
        Some(
            STATUS_CONTROL_C_EXIT
                | DBG_TERMINATE_PROCESS
                | STATUS_NO_MEMORY
                | STATUS_COMMITMENT_LIMIT
        )
    )
}
