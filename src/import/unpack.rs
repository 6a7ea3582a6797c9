//! From a file that may be compressed to text and JSON values, in bounded memory.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bstr::ByteSlice;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::value::RawValue;

use crate::model::limits::{self, IMPORTED_DOCUMENT};

const CHUNK: usize = 4 << 20;

/// The file's text in UTF-8, however it is compressed.
pub fn unpacked<'a>(file: impl Read + 'a) -> io::Result<impl Read + 'a> {
    let mut file = BufReader::new(file);
    let bytes: Box<dyn Read> = match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Box::new(lzma_rust2::XzReader::new(file, true)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Box::new(zstd::Decoder::with_buffer(file)?),
        _ => Box::new(file),
    };
    Ok(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes))
}

/// Adds as much again to what is held, and returns whether there was any more.
fn read_on(text: &mut impl Read, held: &mut Vec<u8>) -> Result<bool> {
    let limit = limits::describe(IMPORTED_DOCUMENT);
    ensure!(
        held.len() <= IMPORTED_DOCUMENT,
        "one document is larger than the limit of {limit}, once unpacked"
    );
    let wanted = held
        .len()
        .max(CHUNK)
        .min(IMPORTED_DOCUMENT + 1 - held.len());
    Ok(read_up_to(wanted, text, held)? > 0)
}

/// Returns how many bytes it has added.
pub fn read_up_to(wanted: usize, text: &mut impl Read, held: &mut Vec<u8>) -> Result<usize> {
    text.take(wanted as u64)
        .read_to_end(held)
        .map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => anyhow!("the compressed file is cut off"),
            _ => error.into(),
        })
}

/// Hands over each top-level value. Parsing a slice is several times as fast as parsing a reader.
pub fn each_json_value(
    mut text: impl Read,
    mut take: impl FnMut(&RawValue) -> Result<()>,
) -> Result<()> {
    let mut held = Vec::new();
    let mut lines_done = 0;
    loop {
        let more = read_on(&mut text, &mut held)?;
        // No token goes past the end of a line, so up to there an error is not the chunk's doing.
        let end = if more {
            held.rfind_byte(b'\n').unwrap_or(0)
        } else {
            held.len()
        };
        let (mut values, mut done) = (
            serde_json::Deserializer::from_slice(&held[..end]).into_iter(),
            0,
        );
        while let Some(value) = values.next() {
            match value {
                Ok(value) => take(value)?,
                Err(error) if error.is_eof() && more => break,
                Err(error) => {
                    let what = if error.is_eof() {
                        "cut off"
                    } else {
                        "not JSON"
                    };
                    let cause = error.to_string();
                    let cause = cause.split(" at line ").next().unwrap_or_default();
                    bail!(
                        "it is {what}: {cause} at line {}",
                        lines_done + error.line()
                    );
                }
            }
            done = values.byte_offset();
        }
        if !more {
            return Ok(());
        }
        lines_done += held[..done].find_iter("\n").count();
        held.drain(..done);
    }
}

pub fn read_all(mut text: impl Read) -> Result<String> {
    let mut held = Vec::new();
    while read_on(&mut text, &mut held)? {}
    Ok(String::from_utf8_lossy(&held).into_owned())
}

pub fn read_text(path: &Path) -> Result<String> {
    let read = || read_all(unpacked(File::open(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}
