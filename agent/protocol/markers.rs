//! The lines with which a worker divides what a driver writes to stdout and stderr.

use serde::{Deserialize, Serialize};

/// A line that a worker writes to stdout or stderr, to say what the text before it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OutputMarker {
    /// The text came before a launch, so it is not compared with what the case expects.
    BeforeLaunch,
    /// The text was printed by the launch at this index of the Plan's steps.
    AfterLaunch(usize),
    /// The text was the last of the request.
    EndOfRequest,
    /// The worker is crashing, and can get little more memory.
    MemoryShort,
    /// The text was the last before a crash. A backtrace follows.
    Crashed,
}

impl OutputMarker {
    /// Returns the text to write. It starts with a line end, since the driver's text may lack one.
    pub fn to_line(self, nonce: &str) -> String {
        let json = serde_json::to_string(&self).expect("a plain enum is always valid JSON");
        format!("\n{nonce}{json}\n")
    }

    /// Returns the marker on this line, or `None` if the line is ordinary output.
    pub fn from_line(line: &[u8], nonce: &str) -> Option<Self> {
        let json = line.strip_prefix(nonce.as_bytes())?;
        serde_json::from_slice(json).ok()
    }
}

/// The marker lines that a crashing worker writes. They are made in advance, because a crash
/// handler must not allocate.
pub struct CrashMarkers {
    #[cfg_attr(
        windows,
        expect(dead_code, reason = "on Windows, the exit status shows a shortage")
    )]
    pub memory_short: String,
    pub crashed: String,
}

impl CrashMarkers {
    pub fn new(nonce: &str) -> Self {
        Self {
            memory_short: OutputMarker::MemoryShort.to_line(nonce),
            crashed: OutputMarker::Crashed.to_line(nonce),
        }
    }
}
