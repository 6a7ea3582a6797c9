//! Source text that is kept byte for byte.

use std::{fmt, ops::Deref};

use bstr::BStr;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// Bytes that are usually text. In JSON they are a string, or `{"hex": ...}` if they are not UTF-8.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Bytes(pub Vec<u8>);

/// The two ways in which [`Bytes`] are serialised. `T` is `&str` for writing and `String` for
/// reading.
#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a file must be a string, or an object with the key `hex`"
)]
enum JsonForm<T> {
    Text(T),
    Hex { hex: String },
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let form = match str::from_utf8(&self.0) {
            Ok(text) => JsonForm::Text(text),
            Err(_) => JsonForm::Hex {
                hex: hex::encode(&self.0),
            },
        };
        form.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match JsonForm::<String>::deserialize(deserializer)? {
            JsonForm::Text(text) => Ok(Self(text.into_bytes())),
            JsonForm::Hex { hex } => hex::decode(hex).map(Self).map_err(D::Error::custom),
        }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&str> for Bytes {
    fn from(text: &str) -> Self {
        Self(text.as_bytes().to_vec())
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        BStr::new(&self.0).fmt(f)
    }
}
