//! The main loop of a worker.

use std::{
    env, io, panic,
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
    thread,
};

use anyhow::{Context, Result};

use super::{
    application,
    channel::{Channel, exit_without_agent},
    devices, requests,
};
use crate::agent::{
    protocol::{
        Actor, CrashMarkers, EVENTS_VARIABLE, Event, NONCE_VARIABLE, OutputMarker, Request,
    },
    system::os,
};

/// Answers requests until the agent closes stdin.
pub fn serve() -> Result<()> {
    let events = os::adopt_pipe(&variable_from_agent(EVENTS_VARIABLE)?)?;
    let nonce = variable_from_agent(NONCE_VARIABLE)?;
    os::install_crash_handler(CrashMarkers::new(&nonce));
    os::tie_descendants_to_self()?;

    let channel = Arc::new(Channel::new(events, nonce));
    report_panics(Arc::clone(&channel));

    let mut reusable_context = None;
    for request in read_requests_in_background() {
        channel.send(&Event::ActorChanged(Actor::Driver));
        match &request {
            Request::List => channel.send(&Event::DevicesListed(devices::list())),
            Request::Execute(request) => {
                requests::execute(&channel, request, &mut reusable_context);
            }
            Request::Inspect(request) => requests::inspect(&channel, request),
            Request::RunApplication(request) => application::run(&channel, request),
        }
        channel.write_marker(OutputMarker::EndOfRequest);
        channel.send(&Event::Released);
    }
    Ok(())
}

fn variable_from_agent(name: &str) -> Result<String> {
    env::var(name).context("only `clmatrix` itself starts a worker")
}

fn report_panics(channel: Arc<Channel>) {
    panic::set_hook(Box::new(move |panic| {
        channel.send(&Event::Panicked(panic.to_string()));
    }));
}

/// Reads stdin on a thread of its own, so that the agent's death also ends a worker that hangs in
/// the driver.
fn read_requests_in_background() -> Receiver<Request> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            let request = serde_json::from_str(&line).expect("the agent sends valid requests");
            if sender.send(request).is_err() {
                break;
            }
        }
        exit_without_agent();
    });
    receiver
}
