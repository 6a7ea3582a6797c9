//! From a file that may be compressed to text and JSON values, in bounded memory.

use std::{
    cell::Cell,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
    rc::Rc,
};

use anyhow::{Context, Result, anyhow};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::value::RawValue;

use crate::model::limits;

/// Fails once more than the limit has been read since the allowance was last renewed.
struct Limited<R> {
    text: R,
    allowance: Rc<Cell<usize>>,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.text.read(buffer)?;
        let left = self.allowance.get().checked_sub(size).ok_or_else(|| {
            let limit = limits::describe(limits::IMPORTED_DOCUMENT);
            io::Error::other(format!(
                "one document is larger than the limit of {limit}, once unpacked"
            ))
        })?;
        self.allowance.set(left);
        Ok(size)
    }
}

fn unpacked(file: impl Read + 'static) -> io::Result<Limited<impl Read>> {
    let mut file = BufReader::new(file);
    let bytes: Box<dyn Read> = match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Box::new(lzma_rust2::XzReader::new(file, true)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Box::new(zstd::Decoder::with_buffer(file)?),
        _ => Box::new(file),
    };
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
    Ok(Limited { text, allowance: Rc::new(Cell::new(limits::IMPORTED_DOCUMENT)) })
}

pub fn json_values(
    file: impl Read + 'static,
) -> io::Result<impl Iterator<Item = Result<Box<RawValue>>>> {
    let text = unpacked(file)?;
    let allowance = Rc::clone(&text.allowance);
    let values =
        serde_json::Deserializer::from_reader(BufReader::with_capacity(1 << 16, text)).into_iter();
    Ok(values.map(move |value| {
        allowance.set(limits::IMPORTED_DOCUMENT);
        value.map_err(|error| match error.io_error_kind() {
            Some(io::ErrorKind::UnexpectedEof) => anyhow!("the compressed file is cut off"),
            Some(_) => io::Error::from(error).into(),
            None if error.is_eof() => anyhow!("it is cut off: {error}"),
            None => anyhow!("it is not JSON: {error}"),
        })
    }))
}

pub fn read_text(path: &Path) -> Result<String> {
    let mut text = Vec::new();
    let read = File::open(path).and_then(|file| unpacked(file)?.read_to_end(&mut text));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
