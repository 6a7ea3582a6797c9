//! Keeps the agent informed of how far an attempt has got, so that it can judge a crash or a hang.

use std::cell::Cell;

use super::channel::Channel;
use crate::{agent::protocol::Event, model::Phase};

/// The progress of one attempt. Only changes are sent to the agent.
pub struct Progress<'a> {
    pub channel: &'a Channel,
    phase: Cell<Phase>,
    has_driver_written: Cell<bool>,
}

impl<'a> Progress<'a> {
    pub fn new(channel: &'a Channel) -> Self {
        Self {
            channel,
            phase: Cell::new(Phase::Setup),
            has_driver_written: Cell::new(false),
        }
    }

    pub fn phase(&self) -> Phase {
        self.phase.get()
    }

    pub fn enter(&self, phase: Phase) {
        if self.phase.get() != phase {
            self.phase.set(phase);
            self.channel.send(&Event::PhaseEntered(phase));
        }
    }

    /// Reports that the driver has had the chance to damage the worker's memory.
    pub fn note_driver_wrote(&self) {
        if !self.has_driver_written.get() {
            self.has_driver_written.set(true);
            self.channel.send(&Event::DriverWrote);
        }
    }
}
