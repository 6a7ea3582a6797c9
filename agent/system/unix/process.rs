//! Starts and ends trees of processes, and passes pipes to them.

use std::{
    env,
    fs::File,
    io::{self, PipeWriter},
    os::{
        fd::{AsRawFd, FromRawFd, RawFd},
        unix::process::CommandExt,
    },
    process::Command,
};

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};

use crate::agent::{protocol::NONCE_VARIABLE, system::procfs};

/// Starts a process that can be killed together with all that it starts. Ctrl-C does not reach it.
pub fn spawn_tree(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    CommandWrap::from(command)
        .wrap(ProcessGroup::leader())
        .spawn()
}

/// Kills the descendants of a worker that have left its process group. They are recognised by the
/// worker's nonce, which they have inherited.
pub fn kill_escaped_descendants(nonce: &str) {
    for pid in procfs::find_by_environment(&format!("{NONCE_VARIABLE}={nonce}")) {
        let is_this_process = pid.cast_unsigned() == std::process::id();
        if !is_this_process {
            // SAFETY: The call only sends a signal.
            unsafe { libc::kill(pid, libc::SIGKILL) };
        }
    }
}

/// Does nothing here, because the process group and the nonce already identify the descendants.
pub fn tie_descendants_to_self() -> io::Result<()> {
    Ok(())
}

/// Ends this worker and all that it has started, without running a driver's exit handlers.
pub fn exit_with_descendants() -> ! {
    if let Ok(nonce) = env::var(NONCE_VARIABLE) {
        kill_escaped_descendants(&nonce);
    }
    // SAFETY: The calls touch no memory. A worker leads its process group, so the signal reaches
    // only the worker and its descendants.
    unsafe {
        let own_group = -libc::getpid();
        libc::kill(own_group, libc::SIGKILL);
        libc::_exit(0)
    }
}

/// Lets the command inherit the pipe, and returns the name that the child gives to [`adopt_pipe`].
pub fn share_pipe(command: &mut Command, pipe: &PipeWriter) -> io::Result<String> {
    let descriptor = pipe.as_raw_fd();
    let keep_open_across_exec = move || set_descriptor_flags(descriptor, 0);
    // SAFETY: The closure calls only `fcntl`, which may be called between `fork` and `exec`.
    unsafe { command.pre_exec(keep_open_across_exec) };
    Ok(descriptor.to_string())
}

/// Opens the pipe that the agent has shared, and keeps this process's own children from inheriting
/// it.
pub fn adopt_pipe(name: &str) -> io::Result<File> {
    let descriptor = name.parse().map_err(io::Error::other)?;
    set_descriptor_flags(descriptor, libc::FD_CLOEXEC)?;
    // SAFETY: The descriptor is open, and the agent left it to this process alone.
    Ok(unsafe { File::from_raw_fd(descriptor) })
}

fn set_descriptor_flags(descriptor: RawFd, flags: i32) -> io::Result<()> {
    // SAFETY: The call fails cleanly on a descriptor that is not open.
    match unsafe { libc::fcntl(descriptor, libc::F_SETFD, flags) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Writes out what a driver has printed through the C library.
pub fn flush_c_streams() {
    // SAFETY: A null stream asks the C library to flush all streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
