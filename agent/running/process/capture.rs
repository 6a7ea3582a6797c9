//! Reads a worker's stdout or stderr, in bounded memory.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    mem,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use crate::{agent::protocol::OutputMarker, model::limits};

/// A stream that tells another thread how much has come.
pub struct Counted<R>(pub R, pub Arc<AtomicUsize>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.0.read(buffer)?;
        self.1.fetch_add(size, Ordering::Relaxed);
        Ok(size)
    }
}

/// The start and the end of a text of any length.
#[derive(Default)]
pub struct Captured {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    cut: bool,
}

impl Captured {
    /// One byte more than any case can expect, and the line end before a mark.
    const HEAD: usize = limits::EXPECTED_OUTPUT + 2;

    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(Self::HEAD - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(limits::LOG);
        self.cut |= excess > 0;
        self.tail.drain(..excess);
    }

    fn pop(&mut self) {
        self.tail.pop_back().or_else(|| self.head.pop());
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.cut {
            self.head.extend(limits::CUT.as_bytes());
        }
        self.head.extend(self.tail);
        self.head
    }

    pub fn into_log(self) -> Option<String> {
        (!self.head.is_empty()).then(|| limits::clip(&self.into_bytes()))
    }
}

/// Hands on the text before each mark, and with `None` the text before the stream's end.
pub fn split(
    stream: impl Read,
    nonce: &str,
    mut hand_on: impl FnMut(Option<OutputMarker>, Vec<u8>),
) {
    let mut stream = BufReader::with_capacity(1 << 16, stream);
    let (mut text, mut line) = (Captured::default(), Vec::new());
    while stream
        .by_ref()
        .take(1 << 16)
        .read_until(b'\n', &mut line)
        .is_ok_and(|size| size > 0)
    {
        match OutputMarker::read(&line, nonce) {
            Some(mark) => {
                text.pop();
                hand_on(Some(mark), mem::take(&mut text).into_bytes());
            }
            None => text.push(&line),
        }
        line.clear();
    }
    hand_on(None, text.into_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(stream: &str) -> Vec<(Option<OutputMarker>, Vec<u8>)> {
        let mut parts = Vec::new();
        split(stream.as_bytes(), "nonce", |mark, text| {
            parts.push((mark, text))
        });
        parts
    }

    #[test]
    fn text_between_marks_is_kept_byte_for_byte() {
        let [first, second] = [OutputMarker::Printed(3), OutputMarker::End];
        let stream = format!(
            "no end{}line\n\n{}rest",
            first.line("nonce"),
            second.line("nonce")
        );
        let expected = [
            (Some(first), "no end"),
            (Some(second), "line\n\n"),
            (None, "rest"),
        ];
        assert_eq!(
            parts(&stream),
            expected.map(|(mark, text)| (mark, text.as_bytes().to_vec()))
        );
    }

    #[test]
    fn a_flood_keeps_its_start_and_its_end() {
        let stream = format!(
            "start{}end{}",
            "x".repeat(20 << 20),
            OutputMarker::End.line("nonce")
        );
        let (mark, text) = &parts(&stream)[0];
        assert_eq!(*mark, Some(OutputMarker::End));
        assert!(text.starts_with(b"start") && text.ends_with(b"end") && text.len() < 5 << 20);
    }
}
