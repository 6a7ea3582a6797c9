//! Process trees, and the pipes between them.

use std::{
    env,
    fs::File,
    io::{self, PipeWriter},
    os::{
        fd::{AsRawFd, FromRawFd},
        unix::process::CommandExt,
    },
    process::Command,
};

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};

use crate::agent::{protocol::NONCE_VARIABLE, system::procfs};

/// Starts a process that can be ended with all that it starts. Ctrl-C does not reach it.
pub fn spawn_tree(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    CommandWrap::from(command)
        .wrap(ProcessGroup::leader())
        .spawn()
}

/// Ends the descendants of a worker that left its process group.
pub fn end_strays(nonce: &str) {
    for pid in procfs::marked_with(&format!("{NONCE_VARIABLE}={nonce}")) {
        if pid.cast_unsigned() != std::process::id() {
            // SAFETY: only sends a signal.
            unsafe { libc::kill(pid, libc::SIGKILL) };
        }
    }
}

/// The process group and the nonce do that here.
pub fn bind_descendants() -> io::Result<()> {
    Ok(())
}

pub fn end_own_tree() -> ! {
    if let Ok(nonce) = env::var(NONCE_VARIABLE) {
        end_strays(&nonce);
    }
    // SAFETY: a worker leads its process group. Neither call runs a driver's exit handlers.
    unsafe {
        libc::kill(-libc::getpid(), libc::SIGKILL);
        libc::_exit(0)
    }
}

/// Lets the command inherit the pipe, and returns the name for [`adopt_pipe`].
pub fn share_pipe(command: &mut Command, pipe: &PipeWriter) -> io::Result<String> {
    let descriptor = pipe.as_raw_fd();
    // SAFETY: `fcntl` may be called between `fork` and `exec`.
    unsafe { command.pre_exec(move || set_flags(descriptor, 0)) };
    Ok(descriptor.to_string())
}

pub fn adopt_pipe(name: &str) -> io::Result<File> {
    let descriptor = name.parse().map_err(io::Error::other)?;
    set_flags(descriptor, libc::FD_CLOEXEC)?;
    // SAFETY: it is open, and the agent left it to this process alone.
    Ok(unsafe { File::from_raw_fd(descriptor) })
}

fn set_flags(descriptor: i32, flags: i32) -> io::Result<()> {
    // SAFETY: fails cleanly on a descriptor that is not open.
    match unsafe { libc::fcntl(descriptor, libc::F_SETFD, flags) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Writes out what a driver has printed with the C library.
pub fn flush_c_streams() {
    // SAFETY: a null stream asks the C library to flush all of them.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
