//! Prepares a worker for crashes, and reads the exit status of one that has died.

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
        DBG_TERMINATE_PROCESS, HMODULE, MAX_PATH, STATUS_ACCESS_VIOLATION, STATUS_COMMITMENT_LIMIT,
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

const MAX_FRAMES: usize = 48;
/// An exit code from this one up, read as unsigned, is the code of an exception.
const FIRST_EXCEPTION_CODE: u32 = 0x4000_0000;

static CRASH_MARKER: OnceLock<String> = OnceLock::new();

/// Makes a crash write a marker and a backtrace to stderr. Dialogs are switched off, because they
/// wait for a click and so turn a crash into a hang.
pub fn install_crash_handler(markers: CrashMarkers) {
    CRASH_MARKER.get_or_init(|| markers.crashed);
    // SAFETY: The calls only set flags and a handler of this process.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
        SetUnhandledExceptionFilter(Some(handle_crash));
    }
}

/// The heap may be what broke, so this handler and all that it calls must not allocate.
unsafe extern "system" fn handle_crash(exception: *const EXCEPTION_POINTERS) -> i32 {
    // SAFETY: The system passes valid pointers to a whole record.
    let record = unsafe { &*(*exception).ExceptionRecord };

    let mut frames = [null_mut(); MAX_FRAMES];
    // SAFETY: The buffer has the stated capacity.
    let count =
        unsafe { RtlCaptureStackBackTrace(0, MAX_FRAMES as u32, frames.as_mut_ptr(), null_mut()) };
    // The process ends next, whether or not the agent still listens.
    print_backtrace(record.ExceptionAddress, &frames[..count.into()]).ok();

    // SAFETY: The call only ends this process.
    unsafe { TerminateProcess(GetCurrentProcess(), record.ExceptionCode.cast_unsigned()) }
}

fn print_backtrace(fault_address: *mut c_void, frames: &[*mut c_void]) -> io::Result<()> {
    if let Some(marker) = CRASH_MARKER.get() {
        io::stderr().write_all(marker.as_bytes())?;
    }
    print_frame(fault_address)?;

    // The frames before that of the fault are those of the handler and of the system.
    let callers = match frames.iter().position(|frame| *frame == fault_address) {
        Some(fault_index) => &frames[fault_index + 1..],
        None => frames,
    };
    for caller in callers {
        print_frame(*caller)?;
    }
    Ok(())
}

/// Prints an address as `amdocl64.dll+0x1234`. One in a compiled kernel is in no module, and is
/// printed as it is.
fn print_frame(address: *mut c_void) -> io::Result<()> {
    let Some(module) = module_containing(address) else {
        return writeln!(io::stderr(), "{address:p}");
    };

    let mut buffer = [0; MAX_PATH as usize];
    // SAFETY: The buffer has the stated capacity.
    let length = unsafe { GetModuleFileNameA(module, buffer.as_mut_ptr(), MAX_PATH) };
    let path = &buffer[..length as usize];
    let file_name = path.rsplit_str("\\").next().unwrap_or_default();

    let offset = address.addr() - module.addr();
    writeln!(io::stderr(), "{}+{offset:#x}", file_name.as_bstr())
}

fn module_containing(address: *mut c_void) -> Option<HMODULE> {
    if address.is_null() {
        return None;
    }
    let mut module = null_mut();
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
    // SAFETY: With this flag, the address is only looked up and never read.
    let is_found = unsafe { GetModuleHandleExA(flags, address.cast(), &raw mut module) } != 0;
    if is_found { Some(module) } else { None }
}

/// Returns what ended a process, such as `STATUS_ACCESS_VIOLATION` or `exit code 1`.
pub fn cause_of_death(status: ExitStatus) -> String {
    match status.code().unwrap_or_default() {
        STATUS_ACCESS_VIOLATION => "STATUS_ACCESS_VIOLATION".into(),
        STATUS_HEAP_CORRUPTION => "STATUS_HEAP_CORRUPTION".into(),
        STATUS_ILLEGAL_INSTRUCTION => "STATUS_ILLEGAL_INSTRUCTION".into(),
        STATUS_INTEGER_DIVIDE_BY_ZERO => "STATUS_INTEGER_DIVIDE_BY_ZERO".into(),
        // `abort` also ends a process with this code.
        STATUS_STACK_BUFFER_OVERRUN => "STATUS_STACK_BUFFER_OVERRUN".into(),
        STATUS_STACK_OVERFLOW => "STATUS_STACK_OVERFLOW".into(),
        code if code.cast_unsigned() >= FIRST_EXCEPTION_CODE => format!("exception {code:#010X}"),
        code => format!("exit code {code}"),
    }
}

/// Returns whether a closed console, a shutdown or a shortage of memory ended the process, and not
/// its own code.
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
