//! How a process asks the agent for its turn on a GPU that several workers share.
//!
//! Both sides create a file in the worker's temporary folder, since an application has no pipe to
//! the agent.

use std::{fs, path::Path, thread, time::Duration};

/// If this variable is set, an application waits for its turn, and asks in the folder that it names.
pub const TURN_FOLDER_VARIABLE: &str = "CLMATRIX_INTERPOSER_TURN";
pub const ASKED_FILE: &str = "turn-asked";
pub const GRANTED_FILE: &str = "turn-granted";

const POLL_INTERVAL: Duration = Duration::from_micros(500);

/// Asking again in the same request does no harm.
pub fn ask(folder: &Path) {
    // If this fails, the request misses its deadline, and is repeated alone.
    fs::write(folder.join(ASKED_FILE), "").ok();
}

pub fn wait_until_granted(folder: &Path) {
    while !folder.join(GRANTED_FILE).exists() {
        thread::sleep(POLL_INTERVAL);
    }
}
