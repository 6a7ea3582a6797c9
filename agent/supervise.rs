//! Follows a worker through one request, and sees to it that the request ends.

use std::{
    io,
    process::ExitStatus,
    time::{Duration, Instant},
};

use super::{
    deadline::{Clock, Deadline, Overrun},
    interrupt::{self, Interrupted},
    process::{Captured, Message, Stream, Worker},
    protocol::{Event, Listing, Mark, Request},
};
use crate::model::{
    Mismatch, Outcome, Phase, limits,
    plan::{Printed, Step},
};

const TICK: Duration = Duration::from_millis(20);
/// How long the last output of a dead worker may take to arrive.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// How a request ended. After any but the first, the worker is dead.
pub enum Ending {
    Answered,
    Died(ExitStatus),
    Overran(Overrun),
    Unsent(io::Error),
}

/// All that a worker said and wrote during one request.
#[derive(Default)]
pub struct Transcript {
    pub listing: Option<Listing>,
    pub phase: Option<Phase>,
    pub log: Option<String>,
    pub build_seconds: Option<f64>,
    pub outcome: Option<Outcome>,
    pub panic: Option<String>,
    /// Of the first launch that printed something else than it should.
    pub misprint: Option<Mismatch>,
    pub stdout: Captured,
    pub stderr: Captured,
    pub backtrace: Captured,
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
    let mut transcript = Transcript::default();
    if let Err(error) = worker.send(request) {
        return Ok((Ending::Unsent(error), transcript));
    }
    let mut clock = Clock::start(deadline, worker.pid());
    let printed_before = worker.printed();
    let ending = loop {
        interrupt::check()?;
        let message = worker.receive(TICK);
        let overrun = clock.overrun(worker.printed().wrapping_sub(printed_before));
        if let Some(message) = message {
            transcript.take(message, request, &mut clock);
            if transcript.released && transcript.ended_streams == 2 {
                return Ok((Ending::Answered, transcript));
            }
        }
        if let Some(status) = worker.exit() {
            break Ending::Died(status);
        }
        if let Some(overrun) = overrun {
            break Ending::Overran(overrun);
        }
    };

    worker.kill();
    let killed = Instant::now();
    while killed.elapsed() < LAST_WORDS {
        match worker.receive(TICK) {
            Some(message) => transcript.take(message, request, &mut clock),
            None if transcript.closed_streams == 2 => break,
            None => {}
        }
    }
    // A signal to the whole service reaches the worker too, and that is no crash.
    interrupt::check()?;
    Ok((ending, transcript))
}

impl Transcript {
    fn take(&mut self, message: Message, request: &Request, clock: &mut Clock) {
        match message {
            Message::Event(Event::Listed(listing)) => self.listing = Some(listing),
            Message::Event(Event::Entered(phase)) => {
                if phase == Phase::Build {
                    clock.enter_build();
                }
                self.phase = Some(phase);
            }
            Message::Event(Event::Logged(log)) => self.log = Some(log),
            Message::Event(Event::Built { seconds }) => {
                clock.leave_build();
                *self.build_seconds.get_or_insert(0.0) += seconds;
            }
            Message::Event(Event::Ended(outcome)) => self.outcome = Some(*outcome),
            Message::Event(Event::Released) => self.released = true,
            Message::Event(Event::Panicked(why)) => self.panic = Some(why),
            Message::Text(stream, mark, text) => {
                match stream {
                    Stream::Stdout => self.stdout.push(&text),
                    Stream::Stderr if self.crashed => self.backtrace.push(&text),
                    Stream::Stderr => self.stderr.push(&text),
                }
                match mark {
                    Some(Mark::Printed(step)) => self.compare(expected_of(request, step), &text),
                    Some(Mark::Crashed) => self.crashed = true,
                    Some(Mark::End) => self.ended_streams += 1,
                    Some(Mark::Chatter) => {}
                    None => self.closed_streams += 1,
                }
            }
        }
    }

    fn compare(&mut self, expected: Option<&Printed>, actual: &[u8]) {
        // The C library of Windows turns each line end into two bytes.
        #[cfg(windows)]
        let actual = &bstr::ByteSlice::replace(actual, "\r\n", "\n");
        if let Some(expected) = expected.filter(|expected| !expected.accepts(actual)) {
            self.misprint.get_or_insert_with(|| Mismatch::Stdout {
                expected: limits::clip(&expected.any_of[0]),
                actual: limits::clip(actual),
            });
        }
    }
}

fn expected_of(request: &Request, step: usize) -> Option<&Printed> {
    let Request::Execute { plan, .. } = request else { return None };
    let Step::Launch(launch) = plan.steps.get(step)? else { return None };
    launch.stdout.as_ref()
}
