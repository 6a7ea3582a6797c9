//! Starts and ends trees of processes, and passes pipes to them.

use std::{
    ffi::c_void,
    fs::File,
    io::{self, PipeWriter},
    os::windows::io::{AsRawHandle, FromRawHandle},
    process::Command,
    ptr::{null, null_mut},
};

use libloading::os::windows::Library;
use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject};
use windows_sys::Win32::{
    Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation},
    System::{
        JobObjects::{
            AssignProcessToJobObject, CreateJobObjectW,
            JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
            JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
            SetInformationJobObject,
        },
        Threading::{CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, TerminateProcess},
    },
};

/// A driver may be linked with any of these C libraries.
const C_LIBRARIES: [&str; 6] = [
    "ucrtbase", "msvcrt", "msvcr120", "msvcr110", "msvcr100", "msvcr90",
];

/// Starts a process in a job of its own, so that it can be killed together with all that it starts.
/// Ctrl-C does not reach it.
pub fn spawn_tree(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    CommandWrap::from(command)
        .wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP))
        .wrap(JobObject)
        .spawn()
}

/// Does nothing here, because no process can leave its job.
pub fn kill_escaped_descendants(_nonce: &str) {}

/// Makes all that this process starts end with it, even if the agent is no longer there to kill it.
pub fn tie_descendants_to_self() -> io::Result<()> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;

    // The handle of the job is never closed, so the job ends when this process does.
    // SAFETY: The limits have the stated size. If no job is created, the later calls fail cleanly.
    unsafe {
        let job = CreateJobObjectW(null(), null());
        check(SetInformationJobObject(
            job,
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_of_val(&limits) as u32,
        ))?;
        check(AssignProcessToJobObject(job, GetCurrentProcess()))
    }
}

/// Ends this worker and all that it has started, without running a driver's `DllMain`, which may
/// hang.
pub fn exit_with_descendants() -> ! {
    // SAFETY: The call only ends this process.
    unsafe { TerminateProcess(GetCurrentProcess(), 0) };
    std::process::abort()
}

/// Lets the command inherit the pipe, and returns the name that the child gives to [`adopt_pipe`].
pub fn share_pipe(_command: &mut Command, pipe: &PipeWriter) -> io::Result<String> {
    let handle = pipe.as_raw_handle();
    set_inherit_flag(handle, HANDLE_FLAG_INHERIT)?;
    Ok((handle as usize).to_string())
}

/// Opens the pipe that the agent has shared, and keeps this process's own children from inheriting
/// it.
pub fn adopt_pipe(name: &str) -> io::Result<File> {
    let handle = name.parse::<usize>().map_err(io::Error::other)? as HANDLE;
    set_inherit_flag(handle, 0)?;
    // SAFETY: The handle is open, and the agent left it to this process.
    Ok(unsafe { File::from_raw_handle(handle) })
}

fn set_inherit_flag(handle: HANDLE, flag: u32) -> io::Result<()> {
    // SAFETY: The call fails cleanly on a handle that is not open.
    check(unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, flag) })
}

/// Turns the `BOOL` that a Windows function returned into a `Result`.
fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Writes out what a driver has printed. Each C library has buffers of its own, and a driver need
/// not use the same one as this program.
pub fn flush_c_streams() {
    type Fflush = unsafe extern "C" fn(*mut c_void) -> i32;

    for name in C_LIBRARIES {
        let Ok(library) = Library::open_already_loaded(name) else {
            continue;
        };
        // SAFETY: `fflush` has this type, and a null stream asks it to flush all streams.
        unsafe {
            if let Ok(fflush) = library.get::<Fflush>("fflush") {
                fflush(null_mut());
            }
        }
    }
}
