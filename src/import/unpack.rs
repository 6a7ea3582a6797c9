//! Reads a file that may be compressed as text, with a limit on the memory that it takes.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::model::limits::{self, IMPORTED_DOCUMENT};

const MIN_CHUNK_BYTES: usize = 4 * 1024 * 1024;

/// Reads the whole text of a file that may be compressed.
pub fn read_text(path: &Path) -> Result<String> {
    let read = || read_to_string(text_reader(File::open(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Reads a text for `explain`, and fails as soon as that is too large.
pub fn read_pasted_text(file: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    read_up_to(limits::PASTED_TEXT + 1, &mut text_reader(file)?, &mut bytes)?;
    if bytes.len() > limits::PASTED_TEXT {
        bail!(limits::describe_too_large_a_paste());
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Returns a reader of the file's text in UTF-8. The first bytes tell how the file is compressed.
pub fn text_reader<'a>(file: impl Read + 'a) -> io::Result<impl Read + 'a> {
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

/// Reads all of `text`, and fails if it is larger than one document may be.
pub fn read_to_string(mut text: impl Read) -> Result<String> {
    let mut buffer = Vec::new();
    while read_next_chunk(&mut text, &mut buffer)? > 0 {}
    Ok(String::from_utf8_lossy(&buffer).into_owned())
}

/// Appends as much again as `buffer` holds, and returns the number of bytes, which is 0 at the end.
///
/// Fails if `buffer` already holds more than one document may have.
pub fn read_next_chunk(text: &mut impl Read, buffer: &mut Vec<u8>) -> Result<usize> {
    if buffer.len() > IMPORTED_DOCUMENT {
        let limit = limits::describe_size(IMPORTED_DOCUMENT);
        bail!("one document is larger than the limit of {limit}, once unpacked");
    }

    // One byte past the limit is enough to show that a document is too large.
    let room = IMPORTED_DOCUMENT + 1 - buffer.len();
    let chunk_size = buffer.len().max(MIN_CHUNK_BYTES).min(room);
    read_up_to(chunk_size, text, buffer)
}

/// Appends at most `max_bytes` to `buffer`, and returns the number of bytes.
pub fn read_up_to(max_bytes: usize, text: &mut impl Read, buffer: &mut Vec<u8>) -> Result<usize> {
    match text.take(max_bytes as u64).read_to_end(buffer) {
        Ok(byte_count) => Ok(byte_count),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            bail!("the compressed file is cut off")
        }
        Err(error) => Err(error.into()),
    }
}
