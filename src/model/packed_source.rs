//! A compact form for a case whose files are too large for a run document as plain JSON.
//!
//! Plain JSON takes two bytes for each byte of a binary file, and six for a control character.

use std::{error::Error, io::Read};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};

use super::{Bytes, CaseSource, limits};

/// A case's source in which each file is compressed with zstd and written in Base64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PackedSource(CaseSource);

impl PackedSource {
    pub fn new(mut source: CaseSource) -> Self {
        for file in all_files_mut(&mut source) {
            *file = pack_file(file);
        }
        Self(source)
    }

    /// Returns the source with its files still packed, which is enough to read its id and revision.
    pub fn as_packed(&self) -> &CaseSource {
        &self.0
    }

    /// Fails if a file is damaged, or if the files together are larger than a run document may be.
    pub fn unpack(&self) -> Result<CaseSource, String> {
        let case = &self.as_packed().case;
        let mut source = self.as_packed().clone();

        let mut bytes_left = limits::RUN_DOCUMENT;
        for file in all_files_mut(&mut source) {
            *file = unpack_file(file, bytes_left)
                .map_err(|error| format!("cannot unpack the files of {case}: {error}"))?;
            bytes_left -= file.len();
        }
        Ok(source)
    }
}

fn all_files_mut(source: &mut CaseSource) -> impl Iterator<Item = &mut Bytes> {
    source.files.values_mut().chain([&mut source.text])
}

fn pack_file(file: &[u8]) -> Bytes {
    let compressed = zstd::bulk::compress(file, zstd::DEFAULT_COMPRESSION_LEVEL)
        .expect("any bytes can be compressed");
    Bytes(BASE64_STANDARD.encode(compressed).into_bytes())
}

fn unpack_file(packed: &[u8], max_size: usize) -> Result<Bytes, Box<dyn Error>> {
    let compressed = BASE64_STANDARD.decode(packed)?;
    let decoder = zstd::Decoder::with_buffer(compressed.as_slice())?;

    // One byte past the limit is enough to know that the file is too large.
    let mut file = Vec::new();
    decoder.take(max_size as u64 + 1).read_to_end(&mut file)?;
    if file.len() > max_size {
        let limit = limits::describe_size(limits::RUN_DOCUMENT);
        return Err(format!("they are larger than the limit of {limit}").into());
    }
    Ok(Bytes(file))
}
