//! The system's event log.

use std::{process::Command, thread, time::Duration};

use chrono::{DateTime, SecondsFormat, Utc};

use crate::agent::system::kernel_log;

/// The driver's error can come before the event of its reset is written.
const DELAY: Duration = Duration::from_secs(1);

/// What the system's event log gets from now on.
pub struct LogTail(DateTime<Utc>);

impl LogTail {
    pub fn open() -> Option<Self> {
        Some(Self(Utc::now()))
    }

    /// It takes a process and a pause, so it is read only after a failure.
    pub fn read(self, failed: bool) -> String {
        if !failed {
            return String::new();
        }
        thread::sleep(DELAY);
        kernel_log::output_of(earlier_log("", self.0))
    }
}

/// The command that prints the display driver's resets (event 4101) from a moment on. The XML form
/// is the same in every language.
pub fn earlier_log(_boot: &str, since: DateTime<Utc>) -> Command {
    let since = since.to_rfc3339_opts(SecondsFormat::Millis, true);
    let query = format!(
        "/q:*[System[Provider[@Name='Display'] and EventID=4101 and TimeCreated[@SystemTime>='{since}']]]"
    );
    let mut command = Command::new("wevtutil");
    command.args(["qe", "System", &query, "/c:8", "/f:xml"]);
    command
}
