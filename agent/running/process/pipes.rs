//! Serves each of a worker's pipes on a thread of its own, so that none can block the supervisor.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Sender, SyncSender},
    },
    thread,
};

use super::capture::{self, Section};
use crate::agent::protocol::Event;

/// This is well above the largest event, which is a clipped log with every byte escaped.
const MAX_EVENT_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// Something that a worker has written to one of its pipes.
pub enum Message {
    Event(Event),
    Output { stream: Stream, section: Section },
}

/// A reader that lets another thread see how many bytes have passed through it.
pub struct CountingReader<R> {
    pub inner: R,
    pub bytes_read: Arc<AtomicUsize>,
}

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.inner.read(buffer)?;
        self.bytes_read.fetch_add(size, Ordering::Relaxed);
        Ok(size)
    }
}

/// Returns a channel whose lines are written to the worker's stdin in the background.
///
/// A stopped worker reads nothing, so a direct write could outlast the deadline.
pub fn spawn_request_writer(mut stdin: impl Write + Send + 'static) -> Sender<Vec<u8>> {
    let (sender, lines) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || lines.iter().try_for_each(|line| stdin.write_all(&line)));
    sender
}

/// Sends each section of stdout or stderr to `messages`.
pub fn spawn_output_reader(
    pipe: impl Read + Send + 'static,
    stream: Stream,
    nonce: String,
    messages: SyncSender<Message>,
) {
    thread::spawn(move || {
        capture::split_at_markers(pipe, &nonce, |section| {
            // This fails once nobody listens any more. The pipe is still drained then.
            messages.send(Message::Output { stream, section }).ok();
        });
    });
}

/// Sends each event to `messages`, until the pipe ends or nobody listens any more.
pub fn spawn_event_reader(pipe: impl Read + Send + 'static, messages: SyncSender<Message>) {
    thread::spawn(move || {
        let mut reader = BufReader::new(pipe);
        let mut line = Vec::new();
        while let Some(event) = read_event(&mut reader, &mut line) {
            if messages.send(Message::Event(event)).is_err() {
                break;
            }
        }
    });
}

/// Returns `None` at the end of the pipe. `line` is only a buffer that the calls share.
fn read_event(reader: &mut impl BufRead, line: &mut Vec<u8>) -> Option<Event> {
    line.clear();
    reader.take(MAX_EVENT_BYTES).read_until(b'\n', line).ok()?;
    // A line without a line end is the last one of a worker that died while writing it.
    let json = line.strip_suffix(b"\n")?;

    let event = serde_json::from_slice(json)
        .unwrap_or_else(|error| Event::Panicked(format!("an unreadable event: {error}")));
    Some(event)
}
