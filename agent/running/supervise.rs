//! Follows a worker through one request, and sees to it that the request ends.

use std::time::{Duration, Instant};

use super::{
    deadline::{Clock, Deadline},
    process::{Captured, Message, Stream, Worker},
};
use crate::{
    agent::{
        interrupt::{self, Interrupted},
        judging::{Death, Ending, Transcript},
        protocol::{Event, OutputMarker, Request},
        system::{os, procfs},
    },
    model::{
        Mismatch, Phase, limits,
        plan::{ExpectedStdout, Step},
    },
};

const TICK: Duration = Duration::from_millis(20);
/// How long the last output of a dead worker may take to arrive.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// A transcript in the making.
#[derive(Default)]
struct Listener {
    heard: Transcript,
    stdout: Captured,
    stderr: Captured,
    backtrace: Captured,
    released: bool,
    crashed: bool,
    ended_streams: usize,
    closed_streams: usize,
}

pub fn follow(
    worker: &mut Worker,
    request: &Request,
    deadline: Deadline,
) -> Result<(Ending, Transcript), Interrupted> {
    let mut listener = Listener::default();
    if let Err(error) = worker.send(request) {
        return Ok((Ending::Unsent(error.to_string()), listener.transcript()));
    }
    let mut clock = Clock::start(deadline, worker.pid());
    let printed_before = worker.printed();
    let ending = loop {
        interrupt::check()?;
        let message = worker.receive(TICK);
        let overrun = clock.overrun(worker.printed().wrapping_sub(printed_before));
        if let Some(message) = message {
            listener.take(message, request, &mut clock);
            if listener.released && listener.ended_streams == 2 {
                return Ok((Ending::Answered, listener.transcript()));
            }
        }
        if let Some(status) = worker.exit() {
            let cause = os::cause_of_death(status);
            break Ending::Died(Death {
                cause,
                from_outside: os::was_killed(status),
            });
        }
        if let Some(overrun) = overrun {
            let room = procfs::address_space_left(worker.pid());
            listener.heard.memory_short |=
                room.is_some_and(|room| room < limits::SPARE_MEMORY as u64);
            break Ending::Overran(overrun);
        }
    };

    worker.kill();
    let killed = Instant::now();
    while killed.elapsed() < LAST_WORDS {
        match worker.receive(TICK) {
            Some(message) => listener.take(message, request, &mut clock),
            None if listener.closed_streams == 2 => break,
            None => {}
        }
    }
    // A signal to the whole service reaches the worker too, and that is no crash.
    interrupt::check()?;
    Ok((ending, listener.transcript()))
}

impl Listener {
    fn transcript(self) -> Transcript {
        Transcript {
            stdout: self.stdout.into_log(),
            stderr: self.stderr.into_log(),
            backtrace: self.backtrace.into_log(),
            ..self.heard
        }
    }

    fn take(&mut self, message: Message, request: &Request, clock: &mut Clock) {
        match message {
            Message::Event(Event::Listed(listing)) => self.heard.listing = Some(listing),
            Message::Event(Event::Entered(phase)) => {
                if phase == Phase::Build {
                    clock.enter_build();
                }
                self.heard.phase = Some(phase);
            }
            Message::Event(Event::Logged(log)) => self.heard.log = Some(log),
            Message::Event(Event::Built { seconds }) => {
                clock.leave_build();
                *self.heard.build_seconds.get_or_insert(0.0) += seconds;
            }
            Message::Event(Event::Inspected(signatures)) => {
                self.heard.signatures = Some(signatures)
            }
            Message::Event(Event::AtWork(actor)) => {
                clock.hand_to(actor);
                self.heard.at_work = actor;
            }
            Message::Event(Event::DriverWrote) => self.heard.driver_wrote = true,
            Message::Event(Event::MemoryShort) => self.heard.memory_short = true,
            Message::Event(Event::Ended(end)) => self.heard.end = Some(*end),
            Message::Event(Event::Released) => self.released = true,
            Message::Event(Event::Panicked(why)) => self.heard.panic = Some(why),
            Message::Text(stream, mark, text) => {
                match stream {
                    Stream::Stdout => self.stdout.push(&text),
                    Stream::Stderr if self.crashed => self.backtrace.push(&text),
                    Stream::Stderr => self.stderr.push(&text),
                }
                match mark {
                    Some(OutputMarker::Printed(step)) => {
                        self.compare(expected_of(request, step), &text)
                    }
                    Some(OutputMarker::MemoryShort) => self.heard.memory_short = true,
                    Some(OutputMarker::Crashed) => self.crashed = true,
                    Some(OutputMarker::End) => self.ended_streams += 1,
                    Some(OutputMarker::Chatter) => {}
                    None => self.closed_streams += 1,
                }
            }
        }
    }

    fn compare(&mut self, expected: Option<&ExpectedStdout>, actual: &[u8]) {
        // The C library of Windows turns each line end into two bytes.
        #[cfg(windows)]
        let actual = &bstr::ByteSlice::replace(actual, "\r\n", "\n");
        if let Some(expected) = expected.filter(|expected| !expected.accepts(actual)) {
            self.heard.misprint.get_or_insert_with(|| Mismatch::Stdout {
                expected: limits::clip(&expected.any_of[0]),
                actual: limits::clip(actual),
            });
        }
    }
}

fn expected_of(request: &Request, step: usize) -> Option<&ExpectedStdout> {
    let Request::Execute(order) = request else {
        return None;
    };
    let Step::Launch(launch) = order.plan.steps.get(step)? else {
        return None;
    };
    launch.stdout.as_ref()
}
