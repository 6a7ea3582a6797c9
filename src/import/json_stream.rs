//! Splits a text of any length into its top-level JSON values.
//!
//! The text is read in chunks, because serde_json parses a slice several times as fast as a reader.

use std::io::Read;

use anyhow::{Result, anyhow};
use bstr::ByteSlice;
use serde_json::{Deserializer, value::RawValue};

use super::unpack;

/// Calls `on_value` with each top-level value of `text`.
pub fn for_each_value(
    mut text: impl Read,
    mut on_value: impl FnMut(&RawValue) -> Result<()>,
) -> Result<()> {
    let mut buffer = Vec::new();
    let mut lines_before_buffer = 0;

    loop {
        let is_at_end = unpack::read_next_chunk(&mut text, &mut buffer)? == 0;

        // No JSON token spans two lines, so parsing only whole lines never cuts one in half.
        let parsable_len = if is_at_end {
            buffer.len()
        } else {
            buffer.rfind_byte(b'\n').unwrap_or(0)
        };

        let mut values = Deserializer::from_slice(&buffer[..parsable_len]).into_iter();
        let mut parsed_len = 0;
        while let Some(value) = values.next() {
            match value {
                Ok(value) => on_value(value)?,
                // The rest of this value is in the next chunk.
                Err(error) if error.is_eof() && !is_at_end => break,
                Err(error) => return Err(syntax_error(&error, lines_before_buffer)),
            }
            parsed_len = values.byte_offset();
        }

        if is_at_end {
            return Ok(());
        }
        lines_before_buffer += buffer[..parsed_len].find_iter("\n").count();
        buffer.drain(..parsed_len);
    }
}

/// Rewords an error so that its line number counts from the start of the file, not of the buffer.
fn syntax_error(error: &serde_json::Error, lines_before_buffer: usize) -> anyhow::Error {
    let problem = if error.is_eof() {
        "cut off"
    } else {
        "not JSON"
    };
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let line = lines_before_buffer + error.line();
    if error.is_syntax() && line == 1 {
        return anyhow!(
            "it is {problem}: {cause} at line 1; `clmatrix import --help` lists the formats"
        );
    }
    anyhow!("it is {problem}: {cause} at line {line}")
}
