//! Runs a program that prints the system's log, with limits on its time and its output.

use std::{
    io::{self, Read},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_LOG_BYTES: u64 = 16 << 20;

/// Returns what the command prints. The text is empty if the program is not installed, is not
/// allowed to read the log, or takes too long.
pub fn run_log_reader(mut command: Command) -> String {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let Ok(mut child) = command.spawn() else {
        return String::new();
    };

    let stdout = child.stdout.take().expect("stdout is piped");
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        if let Ok(log) = read_limited(stdout) {
            // Nobody listens any more if the time is up.
            sender.send(log).ok();
        }
    });
    let log = receiver.recv_timeout(TIMEOUT).unwrap_or_default();

    if child.kill().is_ok() {
        child.wait().ok();
    }
    String::from_utf8_lossy(&log).into_owned()
}

fn read_limited(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(MAX_LOG_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
