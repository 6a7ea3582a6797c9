//! Passes an application's output on to the agent, and compares each line with the case's patterns.
//!
//! The agent keeps only the start and the end of a long output, so it could miss a line.

use std::{
    io::{self, Read, Write},
    mem,
    process::Child,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::Duration,
};

use anyhow::Result;
use bstr::ByteSlice;
use parking_lot::Mutex;
use regex::bytes::Regex;

use crate::{
    agent::protocol::application::OutputMatches,
    model::{limits, plan::Application},
};

/// A process that the application has left running keeps the pipes open. It is not waited for longer.
const LAST_OUTPUT_TIMEOUT: Duration = Duration::from_secs(2);
/// A longer line is compared in pieces, which bounds memory.
const MAX_LINE_BYTES: usize = 1 << 20;

pub struct OutputReaders {
    matches: Arc<Mutex<OutputMatches>>,
    /// Nothing is sent on this channel. It disconnects when both readers have ended.
    ended: Receiver<()>,
}

impl OutputReaders {
    /// The child's stdout and stderr must be piped.
    pub fn start(child: &mut Child, application: &Application) -> Result<Self> {
        let compile = |pattern: &Option<String>| pattern.as_deref().map(Regex::new).transpose();
        let (still_reading, ended) = mpsc::channel();
        let reader = LineReader {
            required: compile(&application.must_print)?,
            forbidden: compile(&application.must_not_print)?,
            matches: Arc::default(),
            _still_reading: still_reading,
        };
        let matches = Arc::clone(&reader.matches);

        let stdout = child.stdout.take().expect("stdout is piped");
        let stderr = child.stderr.take().expect("stderr is piped");
        let stderr_reader = reader.clone();
        thread::spawn(move || reader.copy(stdout, io::stdout()));
        thread::spawn(move || stderr_reader.copy(stderr, io::stderr()));
        Ok(Self { matches, ended })
    }

    /// Call this once the application has ended.
    pub fn finish(self) -> OutputMatches {
        self.ended.recv_timeout(LAST_OUTPUT_TIMEOUT).ok();
        mem::take(&mut self.matches.lock())
    }
}

#[derive(Clone)]
struct LineReader {
    required: Option<Regex>,
    forbidden: Option<Regex>,
    matches: Arc<Mutex<OutputMatches>>,
    _still_reading: Sender<()>,
}

impl LineReader {
    /// Passes bytes on as they come, so that a hang does not hold back an unfinished line.
    fn copy(self, mut from: impl Read, mut to: impl Write) -> io::Result<()> {
        let mut buffer = vec![0; 1 << 16];
        let mut line = Vec::new();
        loop {
            let length = from.read(&mut buffer)?;
            if length == 0 {
                break;
            }
            for piece in buffer[..length].lines_with_terminator() {
                line.extend(piece);
                if line.ends_with(b"\n") || line.len() >= MAX_LINE_BYTES {
                    self.compare(&line);
                    line.clear();
                }
            }
            to.write_all(&buffer[..length])?;
            to.flush()?;
        }
        if !line.is_empty() {
            self.compare(&line);
        }
        Ok(())
    }

    fn compare(&self, line: &[u8]) {
        let line = line.trim_end_with(|c| c == '\r' || c == '\n');
        let is_match = |pattern: &Option<Regex>| {
            pattern
                .as_ref()
                .is_some_and(|pattern| pattern.is_match(line))
        };
        if is_match(&self.required) {
            self.matches.lock().has_required_line = true;
        }
        if is_match(&self.forbidden) {
            let first_line = &mut self.matches.lock().first_forbidden_line;
            first_line.get_or_insert_with(|| limits::excerpt(&line.to_str_lossy()).to_owned());
        }
    }
}
