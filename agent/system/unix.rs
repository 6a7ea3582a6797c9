//! Linux, macOS and their like.

use std::{
    env,
    ffi::CStr,
    fs::{self, File},
    io::{self, PipeWriter},
    os::{
        fd::{AsRawFd, FromRawFd},
        unix::process::{CommandExt, ExitStatusExt},
    },
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
};

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};

use super::procfs;
use crate::agent::protocol::NONCE_VARIABLE;

/// Starts a process that can be ended with all that it starts. Ctrl-C does not reach it.
pub fn spawn_tree(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    CommandWrap::from(command).wrap(ProcessGroup::leader()).spawn()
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

/// No core file, which takes seconds to write; `mark` and a backtrace on stderr instead.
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

/// The installed drivers, each as `--icd` takes it. `None` where there is no loader of ICDs.
pub fn installed_drivers() -> Option<Vec<PathBuf>> {
    if cfg!(target_os = "macos") {
        return None;
    }
    let set = |name| env::var_os(name).filter(|value| !value.is_empty());
    let vendors = set("OCL_ICD_VENDORS").or(set("OPENCL_VENDOR_PATH")).map(PathBuf::from);
    let usual = Path::new("/etc/OpenCL/vendors");
    let vendors = vendors.unwrap_or(usual.into());
    let mut drivers: Vec<_> = match fs::read_dir(&vendors) {
        Ok(entries) => entries
            .filter_map(|entry| Some(entry.ok()?.path()))
            .filter(|path| path.extension().is_some_and(|ending| ending == "icd"))
            .collect(),
        Err(_) if vendors == usual => Vec::new(),
        // Debian's loader also takes one file here, by its path or by its name.
        Err(_) => vec![Some(usual.join(&vendors)).filter(|it| it.exists()).unwrap_or(vendors)],
    };
    drivers.sort();
    drivers.extend(set("OCL_ICD_FILENAMES").iter().flat_map(env::split_paths));
    Some(drivers)
}

/// Makes the loader see only this library. Debian's loader and that of Khronos both take a folder.
pub fn select_driver(command: &mut Command, library: &Path, scratch: &Path) -> io::Result<()> {
    let vendors = scratch.join("vendors");
    fs::create_dir(&vendors)?;
    fs::write(vendors.join("only.icd"), [library.as_os_str().as_encoded_bytes(), b"\n"].concat())?;
    // The loader of the CUDA toolkit puts no slash between the folder and a file's name.
    command.env("OCL_ICD_VENDORS", vendors.join("")).env_remove("OCL_ICD_FILENAMES");
    Ok(())
}

/// Differs after every reboot.
pub fn boot_id() -> Option<String> {
    if cfg!(target_os = "macos") {
        return sysctl("kern.bootsessionuuid");
    }
    super::read(Path::new("/proc/sys/kernel/random/boot_id"))
}

pub fn kernel_release() -> Option<String> {
    // SAFETY: `uname` fills the struct with terminated strings.
    unsafe {
        let mut names: libc::utsname = std::mem::zeroed();
        (libc::uname(&raw mut names) == 0)
            .then(|| CStr::from_ptr(names.release.as_ptr()).to_string_lossy().into_owned())
    }
}

pub fn processor() -> Option<String> {
    if cfg!(target_os = "macos") {
        return sysctl("machdep.cpu.brand_string");
    }
    let all = fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = all.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

fn sysctl(name: &str) -> Option<String> {
    let output = Command::new("/usr/sbin/sysctl").args(["-n", name]).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// What the kernel logs from now on. Reading it takes root, or `kernel.dmesg_restrict = 0`.
pub struct LogTail(File);

impl LogTail {
    pub fn open() -> Option<Self> {
        use std::{io::Seek, os::unix::fs::OpenOptionsExt};
        let mut log =
            File::options().read(true).custom_flags(libc::O_NONBLOCK).open("/dev/kmsg").ok()?;
        log.seek(io::SeekFrom::End(0)).ok()?;
        Some(Self(log))
    }

    pub fn read(mut self) -> String {
        use std::io::Read;
        let mut record = [0; 8192];
        let records = std::iter::from_fn(|| {
            let size = self.0.read(&mut record).ok().filter(|size| *size > 0)?;
            let record = String::from_utf8_lossy(&record[..size]);
            Some(format!("{}\n", record.split_once(';')?.1.lines().next()?))
        });
        records.take(10_000).collect()
    }
}

/// The command that prints the kernel's log of an earlier boot, from a moment on.
pub fn earlier_log(boot: &str, since: chrono::DateTime<chrono::Utc>) -> Command {
    let mut command = Command::new("journalctl");
    command.args(["--dmesg", "--quiet", "--output=cat"]);
    command.arg(format!("--boot={}", boot.replace('-', "")));
    command.arg(format!("--since=@{}", since.timestamp()));
    command
}

/// A new name is on disk only once its folder is.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}
