//! Reads the resets of the display driver from the system's event log.

use std::{process::Command, thread, time::Duration};

use chrono::{DateTime, SecondsFormat, Utc};

use crate::agent::system::kernel_log;

/// A driver can return its error before the system has logged the reset that caused it.
const LOGGING_DELAY: Duration = Duration::from_secs(1);

/// What the system logs from the moment when this is opened.
pub struct LogTail {
    opened_at: DateTime<Utc>,
}

impl LogTail {
    pub fn open() -> Option<Self> {
        Some(Self {
            opened_at: Utc::now(),
        })
    }

    /// Returns the new events. Reading takes a pause and a process here, so it is done only after
    /// a failure.
    pub fn read(self, case_failed: bool) -> String {
        if !case_failed {
            return String::new();
        }
        thread::sleep(LOGGING_DELAY);
        kernel_log::run_log_reader(query_resets_since(self.opened_at))
    }
}

/// Returns the command that prints the log of an earlier boot, from a moment on. The event log
/// spans all boots, so the moment is enough.
pub fn earlier_log_command(_boot_id: &str, since: DateTime<Utc>) -> Command {
    query_resets_since(since)
}

/// A reset is event 4101. The command prints XML, which is the same in every language.
fn query_resets_since(since: DateTime<Utc>) -> Command {
    let since = since.to_rfc3339_opts(SecondsFormat::Millis, true);
    let query = format!(
        "/q:*[System[Provider[@Name='Display'] and EventID=4101 \
         and TimeCreated[@SystemTime>='{since}']]]"
    );
    let mut command = Command::new("wevtutil");
    command.args(["qe", "System", &query, "/c:8", "/f:xml"]);
    command
}
