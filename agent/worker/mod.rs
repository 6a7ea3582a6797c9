//! The child process that loads a driver. All OpenCL calls are in this module.

pub mod header_copies;

#[macro_use]
mod api;
mod describe;
mod entry;
mod execute;
mod launch;
mod memory;
mod parameters;
mod program;

use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    panic,
    sync::{Arc, mpsc},
    thread,
};

use anyhow::{Context, Result};

use super::{
    protocol::{
        Actor, CrashMarkers, EVENTS_VARIABLE, Event, NONCE_VARIABLE, OutputMarker, Request,
        SCRATCH_VARIABLE,
    },
    system::os,
};

/// The worker's ways to the agent.
struct Channel {
    events: File,
    nonce: String,
}

impl Channel {
    /// A write fails only when the agent is gone.
    fn send(&self, event: &Event) {
        let mut line = serde_json::to_vec(event).expect("an event has only text keys");
        line.push(b'\n');
        if (&self.events).write_all(&line).is_err() {
            leave();
        }
    }

    /// Neither the time that `work` takes nor a fault in it is the driver's.
    fn own_work<T>(&self, work: impl FnOnce() -> T) -> T {
        self.send(&Event::AtWork(Actor::Clmatrix));
        let done = work();
        self.send(&Event::AtWork(Actor::Driver));
        done
    }

    fn mark(&self, mark: OutputMarker) {
        os::flush_c_streams();
        let line = mark.line(&self.nonce);
        let mut written = io::stdout().write_all(line.as_bytes());
        if mark == OutputMarker::End {
            written = written.and(io::stderr().write_all(line.as_bytes()));
        }
        if written.is_err() {
            leave();
        }
    }
}

/// The agent is gone, so nobody else will clear up.
fn leave() -> ! {
    if let Some(scratch) = env::var_os(SCRATCH_VARIABLE) {
        // There is nobody left to tell of an error.
        fs::remove_dir_all(scratch).ok();
    }
    os::end_own_tree()
}

/// Answers requests until the agent closes stdin.
pub fn serve() -> Result<()> {
    let variable = |name| env::var(name).context("only `clmatrix` itself starts a worker");
    let events = os::adopt_pipe(&variable(EVENTS_VARIABLE)?)?;
    let channel = Arc::new(Channel {
        events,
        nonce: variable(NONCE_VARIABLE)?,
    });
    os::prepare_for_crashes(CrashMarkers {
        memory_short: OutputMarker::MemoryShort.line(&channel.nonce),
        crashed: OutputMarker::Crashed.line(&channel.nonce),
    });
    os::bind_descendants()?;
    let on_panic = Arc::clone(&channel);
    panic::set_hook(Box::new(move |panic| {
        on_panic.send(&Event::Panicked(panic.to_string()))
    }));

    // Reading has a thread of its own, so that the agent's death also ends a worker that hangs.
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            let request: Request = serde_json::from_str(&line).expect("the agent's own JSON");
            if sender.send(request).is_err() {
                break;
            }
        }
        leave();
    });

    let mut context = None;
    for request in requests {
        channel.send(&Event::AtWork(Actor::Driver));
        match &request {
            Request::List => channel.send(&Event::Listed(describe::list())),
            Request::Execute(order) => execute::attempt(&channel, &mut context, order),
            Request::Inspect(order) => execute::inspect(&channel, order),
        }
        channel.mark(OutputMarker::End);
        channel.send(&Event::Released);
    }
    Ok(())
}
