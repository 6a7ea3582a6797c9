//! Reads the kernel's log.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    os::unix::fs::OpenOptionsExt,
    process::Command,
};

use chrono::{DateTime, Utc};

const MAX_RECORD_BYTES: usize = 8192;
const MAX_RECORDS: usize = 10_000;

/// What the kernel logs from the moment when this is opened.
pub struct LogTail {
    kmsg: File,
}

impl LogTail {
    /// Returns `None` if the log cannot be read. That takes root, or `kernel.dmesg_restrict = 0`.
    pub fn open() -> Option<Self> {
        let mut kmsg = File::options()
            .read(true)
            .custom_flags(libc::O_NONBLOCK)
            .open("/dev/kmsg")
            .ok()?;
        kmsg.seek(SeekFrom::End(0)).ok()?;
        Some(Self { kmsg })
    }

    /// Returns the new messages, one a line. Reading is cheap here, so it is done after a pass too.
    pub fn read(mut self, _case_failed: bool) -> String {
        let mut log = String::new();
        for _ in 0..MAX_RECORDS {
            let Some(message) = self.next_message() else {
                break;
            };
            log.push_str(&message);
            log.push('\n');
        }
        log
    }

    /// Each read gives one record: some fields, a semicolon, the message, and then lines of
    /// details.
    fn next_message(&mut self) -> Option<String> {
        let mut buffer = [0; MAX_RECORD_BYTES];
        let size = self.kmsg.read(&mut buffer).ok()?;
        let record = String::from_utf8_lossy(&buffer[..size]);

        let (_fields, text) = record.split_once(';')?;
        text.lines().next().map(String::from)
    }
}

/// Returns the command that prints the kernel's log of an earlier boot, from a moment on.
pub fn earlier_log_command(boot_id: &str, since: DateTime<Utc>) -> Command {
    let mut command = Command::new("journalctl");
    command.args(["--dmesg", "--quiet", "--output=cat"]);
    command.arg(format!("--boot={}", boot_id.replace('-', "")));
    command.arg(format!("--since=@{}", since.timestamp()));
    command
}
