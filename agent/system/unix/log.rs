//! The kernel's log.

use std::{
    fs::File,
    io::{self, Read, Seek},
    os::unix::fs::OpenOptionsExt,
    process::Command,
};

/// What the kernel logs from now on. Reading it takes root, or `kernel.dmesg_restrict = 0`.
pub struct LogTail(File);

impl LogTail {
    pub fn open() -> Option<Self> {
        let mut log = File::options()
            .read(true)
            .custom_flags(libc::O_NONBLOCK)
            .open("/dev/kmsg")
            .ok()?;
        log.seek(io::SeekFrom::End(0)).ok()?;
        Some(Self(log))
    }

    /// It is cheap, so it is read after a pass too.
    pub fn read(mut self, _failed: bool) -> String {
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
