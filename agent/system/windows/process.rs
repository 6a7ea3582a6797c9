//! Process trees, and the pipes between them.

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

/// Starts a process in a job of its own, which ends all that it starts. Ctrl-C does not reach it.
pub fn spawn_tree(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    CommandWrap::from(command)
        .wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP))
        .wrap(JobObject)
        .spawn()
}

/// Nothing leaves a job.
pub fn end_strays(_nonce: &str) {}

/// Makes all that this process starts end with it, also where the agent is no longer there to see to it.
pub fn bind_descendants() -> io::Result<()> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let (kind, size) = (
        JobObjectExtendedLimitInformation,
        size_of_val(&limits) as u32,
    );
    // SAFETY: the limits have the stated size, and a null job fails cleanly. Its handle stays open
    // until this process ends.
    unsafe {
        let job = CreateJobObjectW(null(), null());
        checked(SetInformationJobObject(
            job,
            kind,
            (&raw const limits).cast(),
            size,
        ))?;
        checked(AssignProcessToJobObject(job, GetCurrentProcess()))
    }
}

pub fn end_own_tree() -> ! {
    // SAFETY: ends this process, without the drivers' `DllMain`, which may hang.
    unsafe { TerminateProcess(GetCurrentProcess(), 0) };
    std::process::abort()
}

/// Lets the command inherit the pipe, and returns the name for [`adopt_pipe`].
pub fn share_pipe(_command: &mut Command, pipe: &PipeWriter) -> io::Result<String> {
    set_inherited(pipe.as_raw_handle(), HANDLE_FLAG_INHERIT)?;
    Ok((pipe.as_raw_handle() as usize).to_string())
}

pub fn adopt_pipe(name: &str) -> io::Result<File> {
    let handle = name.parse::<usize>().map_err(io::Error::other)? as HANDLE;
    set_inherited(handle, 0)?;
    // SAFETY: it is open, and the agent left it to this process.
    Ok(unsafe { File::from_raw_handle(handle) })
}

fn set_inherited(handle: HANDLE, flag: u32) -> io::Result<()> {
    // SAFETY: fails cleanly on a handle that is not open.
    checked(unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, flag) })
}

fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Writes out what a driver has printed. Each C library has buffers of its own, and a driver need
/// not use the one that this program does.
pub fn flush_c_streams() {
    type Flush = unsafe extern "C" fn(*mut c_void) -> i32;
    let names = [
        "ucrtbase", "msvcrt", "msvcr120", "msvcr110", "msvcr100", "msvcr90",
    ];
    for library in names
        .into_iter()
        .filter_map(|name| Library::open_already_loaded(name).ok())
    {
        // SAFETY: that is the type of `fflush`, and a null stream asks it to flush all of them.
        unsafe {
            library
                .get::<Flush>("fflush")
                .map(|flush| flush(null_mut()))
        }
        .ok();
    }
}
