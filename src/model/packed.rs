//! A case's files in a form for those that are too large for a document as plain JSON, which takes
//! two bytes for each byte of a binary file and six for a control character.

use std::io::Read;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};

use super::{Bytes, CaseSource, limits};

/// A source in which each file is compressed with zstd and written in Base64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PackedSource(CaseSource);

impl PackedSource {
    pub fn new(mut source: CaseSource) -> Self {
        for file in files_of(&mut source) {
            let compressed = zstd::bulk::compress(file, 0).expect("any bytes can be compressed");
            *file = Bytes(BASE64_STANDARD.encode(compressed).into_bytes());
        }
        Self(source)
    }

    /// The source with its files still packed.
    pub fn as_packed(&self) -> &CaseSource {
        &self.0
    }

    pub fn unpack(&self) -> Result<CaseSource, String> {
        let mut source = self.0.clone();
        let mut room = limits::RUN_DOCUMENT;
        for file in files_of(&mut source) {
            *file = unpack_file(file, room)
                .map_err(|why| format!("cannot unpack the files of {}: {why}", self.0.case))?;
            room -= file.len();
        }
        Ok(source)
    }
}

fn files_of(source: &mut CaseSource) -> impl Iterator<Item = &mut Bytes> {
    source.files.values_mut().chain([&mut source.text])
}

fn unpack_file(packed: &[u8], room: usize) -> Result<Bytes, Box<dyn std::error::Error>> {
    let compressed = BASE64_STANDARD.decode(packed)?;
    let mut bytes = Vec::new();
    zstd::Decoder::with_buffer(&compressed[..])?
        .take(room as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > room {
        let limit = limits::describe(limits::RUN_DOCUMENT);
        return Err(format!("they are larger than the limit of {limit}").into());
    }
    Ok(Bytes(bytes))
}
