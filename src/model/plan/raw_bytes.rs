//! The contents of a data file, as a Plan holds them.

use std::{fmt, ops::Deref, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use sha2::{Digest, Sha256};

/// A file is named after this many bytes from the start of its SHA-256 hash.
const NAME_BYTES: usize = 8;

/// Items as a little-endian device holds them, with their padding. In JSON they are Base64.
///
/// Copies of a Plan share the bytes, since the reducer makes many.
#[derive(Clone, PartialEq, Eq)]
pub struct RawBytes(Arc<[u8]>);

impl RawBytes {
    /// Returns the name under which a written case looks for these bytes. It follows from them, so
    /// two cases in one folder share equal files, and never clash over unequal ones.
    pub fn file_name(&self) -> String {
        let hash = Sha256::digest(&self.0);
        format!("data-{}.bin", hex::encode(&hash[..NAME_BYTES]))
    }

    pub fn to_base64(&self) -> String {
        BASE64_STANDARD.encode(&self.0)
    }
}

impl From<Vec<u8>> for RawBytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl Deref for RawBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Serialize for RawBytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_base64())
    }
}

impl<'de> Deserialize<'de> for RawBytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let bytes = BASE64_STANDARD.decode(text).map_err(D::Error::custom)?;
        Ok(bytes.into())
    }
}

impl fmt::Debug for RawBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes of {}", self.len(), self.file_name())
    }
}
