//! Ctrl-C and SIGTERM, as an error that every wait returns.

use std::sync::atomic::{AtomicBool, Ordering};

static RAISED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

pub fn catch() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(raise)
}

/// Stops all work, as Ctrl-C does.
pub fn raise() {
    RAISED.store(true, Ordering::Relaxed);
}

pub fn check() -> Result<(), Interrupted> {
    if RAISED.load(Ordering::Relaxed) {
        Err(Interrupted)
    } else {
        Ok(())
    }
}
