//! Remembers whether a device can run the trivial kernel, for all sessions on that device.

use std::sync::{
    OnceLock,
    atomic::{AtomicBool, Ordering},
};

use crate::model::Outcome;

#[derive(Default)]
pub struct DeviceHealth {
    has_worked: AtomicBool,
    startup_failure: OnceLock<Outcome>,
}

impl DeviceHealth {
    /// Tells whether any worker has passed the trivial kernel, even if the device broke later.
    pub fn has_worked(&self) -> bool {
        self.has_worked.load(Ordering::Acquire)
    }

    pub fn mark_as_working(&self) {
        self.has_worked.store(true, Ordering::Release);
    }

    /// Returns why the device was given up, if it was. Every later case gets this outcome.
    pub fn startup_failure(&self) -> Option<&Outcome> {
        self.startup_failure.get()
    }

    /// Gives the device up for the rest of the run. Only the first failure is kept.
    pub fn mark_as_broken(&self, failure: &Outcome) {
        self.startup_failure.get_or_init(|| failure.clone());
    }
}
