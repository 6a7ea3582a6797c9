//! Turns Ctrl-C and SIGTERM into an error that every wait returns.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// Makes Ctrl-C and SIGTERM call [`raise`] instead of ending the process.
pub fn install_handler() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(raise)
}

/// Stops the work of all threads, as Ctrl-C does.
pub fn raise() {
    IS_INTERRUPTED.store(true, Ordering::Relaxed);
}

/// Lets a command that was interrupted save what it has. All its other threads must have ended.
pub fn resume() {
    IS_INTERRUPTED.store(false, Ordering::Relaxed);
}

/// Fails once the program has been interrupted. Every loop that waits must call this.
pub fn check() -> Result<(), Interrupted> {
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        Err(Interrupted)
    } else {
        Ok(())
    }
}
