//! Reads a worker's stdout or stderr in bounded memory, however much a driver prints.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read},
    mem,
};

use crate::{agent::protocol::OutputMarker, model::limits};

/// A line that is longer than this many bytes is read in several pieces.
const READ_SIZE: usize = 64 * 1024;

/// Keeps the start and the end of a text of any length, and drops the middle.
#[derive(Default)]
pub struct CapturedOutput {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    is_middle_dropped: bool,
}

impl CapturedOutput {
    /// The head holds one byte more than any case can expect, and the line end before a marker.
    const HEAD_SIZE: usize = limits::EXPECTED_OUTPUT + 2;

    pub fn push(&mut self, bytes: &[u8]) {
        let room_in_head = Self::HEAD_SIZE - self.head.len();
        let (for_head, for_tail) = bytes.split_at(bytes.len().min(room_in_head));
        self.head.extend(for_head);
        self.tail.extend(for_tail);

        if self.tail.len() > limits::LOG {
            let excess = self.tail.len() - limits::LOG;
            self.tail.drain(..excess);
            self.is_middle_dropped = true;
        }
    }

    fn remove_last_byte(&mut self) {
        if self.tail.pop_back().is_none() {
            self.head.pop();
        }
    }

    fn into_bytes(self) -> Vec<u8> {
        let mut bytes = self.head;
        if self.is_middle_dropped {
            bytes.extend(limits::CLIP_MARKER.as_bytes());
        }
        bytes.extend(self.tail);
        bytes
    }

    /// Returns the text clipped to the size of a stored log, or `None` if there was no text.
    pub fn into_log(self) -> Option<String> {
        if self.head.is_empty() {
            return None;
        }
        Some(limits::clip_log(&self.into_bytes()))
    }
}

/// The text that a worker wrote to one stream between two markers.
#[derive(Debug, PartialEq)]
pub struct Section {
    pub text: Vec<u8>,
    /// This is the marker after the text, or `None` if the stream was closed there.
    pub marker: Option<OutputMarker>,
}

/// Reads the stream to its end, and calls `on_section` as soon as each section is complete.
pub fn split_at_markers(stream: impl Read, nonce: &str, mut on_section: impl FnMut(Section)) {
    let mut reader = BufReader::with_capacity(READ_SIZE, stream);
    let mut captured = CapturedOutput::default();
    let mut line = Vec::new();
    loop {
        line.clear();
        let mut piece = reader.by_ref().take(READ_SIZE as u64);
        if let Ok(0) | Err(_) = piece.read_until(b'\n', &mut line) {
            break;
        }

        match OutputMarker::from_line(&line, nonce) {
            Some(marker) => {
                // The line end before a marker belongs to the marker.
                captured.remove_last_byte();
                on_section(Section {
                    text: mem::take(&mut captured).into_bytes(),
                    marker: Some(marker),
                });
            }
            None => captured.push(&line),
        }
    }
    on_section(Section {
        text: captured.into_bytes(),
        marker: None,
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    const NONCE: &str = "nonce";

    fn sections_of(stream: &str) -> Vec<Section> {
        let mut sections = Vec::new();
        split_at_markers(stream.as_bytes(), NONCE, |section| sections.push(section));
        sections
    }

    fn section(text: &str, marker: Option<OutputMarker>) -> Section {
        Section {
            text: text.into(),
            marker,
        }
    }

    #[test]
    fn text_between_markers_is_kept_byte_for_byte() {
        let first = OutputMarker::AfterLaunch(3);
        let second = OutputMarker::EndOfRequest;
        let stream = format!(
            "no end{}line\n\n{}rest",
            first.to_line(NONCE),
            second.to_line(NONCE)
        );

        assert_eq!(
            sections_of(&stream),
            [
                section("no end", Some(first)),
                section("line\n\n", Some(second)),
                section("rest", None),
            ]
        );
    }

    #[test]
    fn a_flood_keeps_its_start_and_its_end() {
        let flood = "x".repeat(20 << 20);
        let stream = format!(
            "start{flood}end{}",
            OutputMarker::EndOfRequest.to_line(NONCE)
        );

        let Section { text, marker } = &sections_of(&stream)[0];
        assert_eq!(*marker, Some(OutputMarker::EndOfRequest));
        assert!(text.starts_with(b"start"));
        assert!(text.ends_with(b"end"));
        assert!(text.len() < 5 << 20);
    }
}
