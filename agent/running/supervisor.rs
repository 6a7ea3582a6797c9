//! Follows a worker through one request, and makes sure that the request ends.

use std::time::{Duration, Instant};

use super::{
    card::{Turn, TurnProgress},
    clock::Clock,
    deadline::Deadline,
    process::{CapturedOutput, Message, Section, Stream, Worker},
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

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The last output of a dead worker may take this long to arrive.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(1);
/// A worker has two output streams, stdout and stderr.
const STREAM_COUNT: usize = 2;

/// How a request ended, and all that the worker reported and printed meanwhile.
pub struct Response {
    pub ending: Ending,
    pub transcript: Transcript,
}

impl Response {
    /// Stands in for the response to a request that could not be prepared.
    pub fn unsent(error: &std::io::Error) -> Self {
        Self {
            ending: Ending::NotSent(error.to_string()),
            transcript: Transcript::default(),
        }
    }
}

/// Sends a request and waits for its end. A worker that misses the deadline is killed.
pub fn supervise(
    worker: &mut Worker,
    request: &Request,
    deadline: Deadline,
    turn: Option<&mut Turn>,
) -> Result<Response, Interrupted> {
    if let Err(error) = worker.send(request) {
        return Ok(Response::unsent(&error));
    }

    let mut supervisor = Supervisor::new(request, Clock::start(deadline, worker.pid()));
    let ending = supervisor.wait_for_ending(worker, deadline.cutoff, turn)?;
    if ending != Ending::Answered {
        worker.kill();
        supervisor.drain_messages(worker);
        // A signal to the whole service reaches the worker too, and that is no crash.
        interrupt::check()?;
    }

    Ok(Response {
        ending,
        transcript: supervisor.into_transcript(),
    })
}

struct Supervisor<'a> {
    request: &'a Request,
    clock: Clock,
    /// The three captured texts below are added to this at the end.
    transcript: Transcript,
    stdout: CapturedOutput,
    stderr: CapturedOutput,
    backtrace: CapturedOutput,
    /// The worker has released all that the request created, and is ready for the next.
    has_released: bool,
    /// The worker has said that it is crashing, so the rest of stderr is the backtrace.
    is_crashing: bool,
    streams_with_end_marker: usize,
    closed_streams: usize,
}

impl<'a> Supervisor<'a> {
    fn new(request: &'a Request, clock: Clock) -> Self {
        Self {
            request,
            clock,
            transcript: Transcript::default(),
            stdout: CapturedOutput::default(),
            stderr: CapturedOutput::default(),
            backtrace: CapturedOutput::default(),
            has_released: false,
            is_crashing: false,
            streams_with_end_marker: 0,
            closed_streams: 0,
        }
    }

    fn wait_for_ending(
        &mut self,
        worker: &mut Worker,
        cutoff: Option<Instant>,
        mut turn: Option<&mut Turn>,
    ) -> Result<Ending, Interrupted> {
        let printed_before = worker.stdout_bytes();
        loop {
            interrupt::check()?;
            let message = worker.receive(POLL_INTERVAL);

            // The clock goes first, since the message may change whose time is running.
            let printed_bytes = worker.stdout_bytes().wrapping_sub(printed_before);
            let timeout_cause = self.clock.tick(printed_bytes);

            if let Some(message) = message {
                self.handle_message(message);
                if self.is_answered() {
                    return Ok(Ending::Answered);
                }
            }
            if let Some(status) = worker.exit_status() {
                return Ok(Ending::Died(Death {
                    cause: os::cause_of_death(status),
                    was_killed_from_outside: os::was_killed(status),
                }));
            }
            if let Some(timeout_cause) = timeout_cause {
                if is_short_of_memory(worker) {
                    self.transcript.was_memory_short = true;
                }
                return Ok(Ending::TimedOut(timeout_cause));
            }
            if cutoff.is_some_and(|cutoff| Instant::now() >= cutoff) {
                return Ok(Ending::CutOff);
            }
            if let Some(turn) = &mut turn {
                match turn.grant_if_asked()? {
                    TurnProgress::Unchanged => {}
                    TurnProgress::Granted => self.clock.skip_wait(),
                    TurnProgress::Failed(error) => return Ok(Ending::NotSent(error)),
                }
            }
        }
    }

    fn is_answered(&self) -> bool {
        self.has_released && self.streams_with_end_marker == STREAM_COUNT
    }

    /// Reads what a dead worker has left in its pipes.
    fn drain_messages(&mut self, worker: &Worker) {
        let started = Instant::now();
        while started.elapsed() < DRAIN_TIMEOUT {
            match worker.receive(POLL_INTERVAL) {
                Some(message) => self.handle_message(message),
                None if self.closed_streams == STREAM_COUNT => break,
                None => {}
            }
        }
    }

    fn handle_message(&mut self, message: Message) {
        match message {
            Message::Event(event) => self.handle_event(event),
            Message::Output { stream, section } => self.handle_output(stream, &section),
        }
    }

    fn handle_event(&mut self, event: Event) {
        let transcript = &mut self.transcript;
        match event {
            Event::DevicesListed(devices) => transcript.device_list = Some(devices),
            Event::KernelsInspected(signatures) => transcript.signatures = Some(signatures),
            Event::PhaseEntered(phase) => {
                if phase == Phase::Build {
                    self.clock.enter_build();
                }
                transcript.phase = Some(phase);
            }
            Event::BuildLog(log) => transcript.build_log = Some(log),
            Event::BuildEnded { seconds } => {
                self.clock.leave_build();
                *transcript.build_seconds.get_or_insert(0.0) += seconds;
            }
            Event::ActorChanged(actor) => {
                self.clock.switch_to(actor);
                transcript.actor = actor;
            }
            Event::DriverWrote => transcript.driver_wrote = true,
            Event::MemoryShort => transcript.was_memory_short = true,
            Event::PlanEnded(end) => transcript.plan_end = Some(*end),
            Event::InterposerUnavailable(reason) => transcript.why_unobserved = Some(reason),
            Event::ApplicationStarted { pid } => self.clock.follow_application(pid),
            Event::ApplicationEnded(end) => transcript.application_end = Some(end),
            Event::Released => self.has_released = true,
            Event::Panicked(message) => transcript.panic = Some(message),
        }
    }

    fn handle_output(&mut self, stream: Stream, section: &Section) {
        match stream {
            Stream::Stdout => self.stdout.push(&section.text),
            Stream::Stderr if self.is_crashing => self.backtrace.push(&section.text),
            Stream::Stderr => self.stderr.push(&section.text),
        }

        match section.marker {
            Some(OutputMarker::AfterLaunch(step)) => self.check_printed_text(step, &section.text),
            Some(OutputMarker::MemoryShort) => self.transcript.was_memory_short = true,
            Some(OutputMarker::Crashed) => self.is_crashing = true,
            Some(OutputMarker::EndOfRequest) => self.streams_with_end_marker += 1,
            Some(OutputMarker::BeforeLaunch) => {}
            None => self.closed_streams += 1,
        }
    }

    /// Compares what a launch printed with what the case expects, and keeps the first mismatch.
    fn check_printed_text(&mut self, step_index: usize, actual: &[u8]) {
        let Some(expected) = expected_stdout(self.request, step_index) else {
            return;
        };
        // The C library of Windows turns each line end into two bytes.
        #[cfg(windows)]
        let actual = &bstr::ByteSlice::replace(actual, "\r\n", "\n");

        if self.transcript.stdout_mismatch.is_none() && !expected.accepts(actual) {
            self.transcript.stdout_mismatch = Some(Mismatch::Stdout {
                expected: limits::clip_log(&expected.any_of[0]),
                actual: limits::clip_log(actual),
            });
        }
    }

    fn into_transcript(self) -> Transcript {
        Transcript {
            stdout: self.stdout.into_log(),
            stderr: self.stderr.into_log(),
            backtrace: self.backtrace.into_log(),
            ..self.transcript
        }
    }
}

fn is_short_of_memory(worker: &Worker) -> bool {
    let bytes_left = procfs::address_space_left(worker.pid());
    bytes_left.is_some_and(|bytes| bytes < limits::SPARE_MEMORY as u64)
}

fn expected_stdout(request: &Request, step_index: usize) -> Option<&ExpectedStdout> {
    let Request::Execute(plan_request) = request else {
        return None;
    };
    let Step::Launch(launch) = plan_request.plan.steps.get(step_index)? else {
        return None;
    };
    launch.stdout.as_ref()
}
