//! Sends a worker's events and output markers to the agent.

use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use crate::agent::{
    interposer::shared::turn,
    protocol::{Actor, Event, OutputMarker, SCRATCH_VARIABLE},
    system::os,
};

/// The worker's connection to the agent. A write fails only when the agent is gone, so the methods
/// end the worker instead of returning an error.
pub struct Channel {
    events: File,
    nonce: String,
}

impl Channel {
    pub fn new(events: File, nonce: String) -> Self {
        Self { events, nonce }
    }

    pub fn send(&self, event: &Event) {
        let mut line = serde_json::to_vec(event).expect("the maps of an event have text keys");
        line.push(b'\n');
        write_or_exit(&self.events, &line);
    }

    /// Runs `work` as the work of clmatrix. The driver is not charged for the time that it takes,
    /// and is not blamed for a fault in it.
    pub fn own_work<T>(&self, work: impl FnOnce() -> T) -> T {
        self.send(&Event::ActorChanged(Actor::Clmatrix));
        let result = work();
        self.send(&Event::ActorChanged(Actor::Driver));
        result
    }

    /// Returns once no other worker has work on the GPU.
    pub fn wait_for_turn(&self, folder: &Path) {
        turn::ask(folder);
        // The event of this call also wakes the agent, which then sees the question at once.
        self.own_work(|| turn::wait_until_granted(folder));
    }

    /// Writes the marker after all that the driver has printed so far.
    pub fn write_marker(&self, marker: OutputMarker) {
        os::flush_c_streams();

        let line = marker.to_line(&self.nonce);
        write_or_exit(io::stdout(), line.as_bytes());
        if marker == OutputMarker::EndOfRequest {
            write_or_exit(io::stderr(), line.as_bytes());
        }
    }
}

fn write_or_exit(mut stream: impl Write, bytes: &[u8]) {
    if stream.write_all(bytes).is_err() {
        exit_without_agent();
    }
}

/// Ends the worker once the agent is gone. Nobody else is left to remove the worker's temporary
/// folder or to end its descendants, so it does both itself.
pub fn exit_without_agent() -> ! {
    if let Some(scratch) = env::var_os(SCRATCH_VARIABLE) {
        // There is nobody left to report an error to.
        fs::remove_dir_all(scratch).ok();
    }
    os::exit_with_descendants()
}
