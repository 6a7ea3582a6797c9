//! Windows.

use std::{
    env,
    fs::File,
    io::{self, PipeWriter},
    os::windows::io::{AsRawHandle, FromRawHandle},
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
};

use chrono::{DateTime, SecondsFormat, Utc};
use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject};
use windows_registry::LOCAL_MACHINE;
use windows_sys::Win32::{
    Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation},
    System::{
        Diagnostics::Debug::{
            SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
        },
        Threading::{CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, TerminateProcess},
    },
};

/// Starts a process in a job of its own, which ends all that it starts. Ctrl-C does not reach it.
pub fn spawn_tree(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    CommandWrap::from(command).wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(JobObject).spawn()
}

/// Nothing leaves a job.
pub fn end_strays(_nonce: &str) {}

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
    match unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, flag) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// A dialog would wait for a click, and turn a crash into a hang.
pub fn prepare_for_crashes(_mark: String) {
    // SAFETY: only sets flags of this process.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX)
    };
}

/// What ended a process: `STATUS_ACCESS_VIOLATION`.
pub fn cause_of_death(status: ExitStatus) -> String {
    match status.code().unwrap_or_default().cast_unsigned() {
        0xC000_0005 => "STATUS_ACCESS_VIOLATION".into(),
        0xC000_001D => "STATUS_ILLEGAL_INSTRUCTION".into(),
        0xC000_0094 => "STATUS_INTEGER_DIVIDE_BY_ZERO".into(),
        0xC000_00FD => "STATUS_STACK_OVERFLOW".into(),
        0xC000_0374 => "STATUS_HEAP_CORRUPTION".into(),
        0xC000_0409 => "STATUS_STACK_BUFFER_OVERRUN".into(),
        code @ 0x8000_0000.. => format!("exception {code:#010X}"),
        code => format!("exit code {code}"),
    }
}

/// Whether the console's closing or a shortage of memory ended the process, and not its own code.
pub fn was_killed(status: ExitStatus) -> bool {
    matches!(status.code().map(i32::cast_unsigned), Some(0xC000_013A | 0xC000_0017))
}

/// The drivers that the registry names: under Khronos, and under each display adapter.
pub fn installed_drivers() -> Option<Vec<PathBuf>> {
    const ADAPTERS: [&str; 2] = [
        r"SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}",
        r"SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}",
    ];
    let mut drivers = Vec::new();
    if let Ok(vendors) = LOCAL_MACHINE.open(r"SOFTWARE\Khronos\OpenCL\Vendors") {
        let names = vendors.values().into_iter().flatten().map(|(name, _)| name);
        drivers.extend(names.filter(|name| vendors.get_u32(name) == Ok(0)));
    }
    let wow = cfg!(target_pointer_width = "32") && env::var_os("PROCESSOR_ARCHITEW6432").is_some();
    let value = if wow { "OpenCLDriverNameWow" } else { "OpenCLDriverName" };
    for class in ADAPTERS.iter().filter_map(|class| LOCAL_MACHINE.open(class).ok()) {
        for adapter in class.keys().into_iter().flatten().filter_map(|key| class.open(key).ok()) {
            let single = adapter.get_string(value).map(|name| vec![name]);
            drivers.extend(adapter.get_multi_string(value).or(single).unwrap_or_default());
        }
    }
    let mut drivers: Vec<_> =
        drivers.into_iter().filter(|it| !it.is_empty()).map(PathBuf::from).collect();
    drivers.extend(env::var_os("OCL_ICD_FILENAMES").iter().flat_map(env::split_paths));
    Some(drivers)
}

/// See `worker::direct`.
pub fn select_driver(command: &mut Command, library: &Path, _scratch: &Path) -> io::Result<()> {
    command.env(crate::agent::protocol::LIBRARY_VARIABLE, library);
    Ok(())
}

/// A count that Windows raises at every boot.
pub fn boot_id() -> Option<String> {
    let key =
        r"SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters";
    Some(LOCAL_MACHINE.open(key).ok()?.get_u32("BootId").ok()?.to_string())
}

/// The build with its monthly update: `26100.2605`.
pub fn kernel_release() -> Option<String> {
    let version = LOCAL_MACHINE.open(r"SOFTWARE\Microsoft\Windows NT\CurrentVersion").ok()?;
    let build = version.get_string("CurrentBuildNumber").ok()?;
    Some(format!("{build}.{}", version.get_u32("UBR").unwrap_or(0)))
}

pub fn processor() -> Option<String> {
    let first = LOCAL_MACHINE.open(r"HARDWARE\DESCRIPTION\System\CentralProcessor\0").ok()?;
    Some(first.get_string("ProcessorNameString").ok()?.trim().to_owned())
}

/// What the system's event log gets from now on.
pub struct LogTail(DateTime<Utc>);

impl LogTail {
    pub fn open() -> Option<Self> {
        Some(Self(Utc::now()))
    }

    pub fn read(self) -> String {
        super::kernel_log::output_of(earlier_log("", self.0))
    }
}

/// The command that prints the display driver's resets (event 4101) from a moment on. The XML form
/// is the same in every language.
pub fn earlier_log(_boot: &str, since: DateTime<Utc>) -> Command {
    let since = since.to_rfc3339_opts(SecondsFormat::Millis, true);
    let query = format!("/q:*[System[EventID=4101 and TimeCreated[@SystemTime>='{since}']]]");
    let mut command = Command::new("wevtutil");
    command.args(["qe", "System", &query, "/c:8", "/f:xml"]);
    command
}

/// NTFS writes a new name with the file.
pub fn sync_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}
