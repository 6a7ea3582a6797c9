//! Says what is wrong with a key of the case header, and where in the TOML it stands.

use toml::Spanned;

use crate::corpus::suggestions::unknown_name_message;

/// A mistake in the case header.
///
/// Code that does not know the place returns only a message. A caller adds the place with
/// [`Locate::at`], and the innermost place wins.
pub struct KeyError {
    offset: Option<usize>,
    pub message: String,
}

impl KeyError {
    /// Makes an error that names the line where this value or table starts.
    pub fn at<T>(place: &Spanned<T>, message: impl Into<String>) -> Self {
        Self {
            offset: Some(place.span().start),
            message: message.into(),
        }
    }

    /// Makes an error that names the same line as the TOML parser's.
    pub fn at_toml_error(error: &toml::de::Error, message: String) -> Self {
        Self {
            offset: error.span().map(|span| span.start),
            message,
        }
    }

    /// Returns the byte of the TOML that the error is about, or its first if there is none.
    pub fn offset(&self) -> usize {
        self.offset.unwrap_or(0)
    }
}

impl From<String> for KeyError {
    fn from(message: String) -> Self {
        Self {
            offset: None,
            message,
        }
    }
}

impl From<&str> for KeyError {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

pub trait Locate<T> {
    /// Gives an error the place of this value or table, unless it has a place already.
    fn at<U>(self, place: &Spanned<U>) -> Result<T, KeyError>;
}

impl<T, E: Into<KeyError>> Locate<T> for Result<T, E> {
    fn at<U>(self, place: &Spanned<U>) -> Result<T, KeyError> {
        self.map_err(|error| {
            let mut error: KeyError = error.into();
            error.offset.get_or_insert(place.span().start);
            error
        })
    }
}

/// Each pair is a phrase of serde's, and the same in the words of `docs/cases.md`.
const PLAIN_WORDS: [(&str, &str); 12] = [
    ("missing field", "missing key"),
    ("unknown variant", "unknown value"),
    ("invalid type: sequence", "invalid type: list"),
    ("invalid type: map", "invalid type: table"),
    ("expected a sequence", "expected a list in `[...]`"),
    ("expected a map", "expected a table"),
    ("expected usize", "expected a whole number from 0 up"),
    ("expected u64", "expected a whole number from 0 up"),
    ("expected u32", "expected a whole number from 0 to 2^32 - 1"),
    ("expected i64", "expected a whole number"),
    ("expected i32", "expected a whole number of 32 bits"),
    ("expected f64", "expected a number"),
];

/// Words an error of the TOML parser or of serde for the author of a case.
pub fn describe_toml_error(error: &toml::de::Error) -> String {
    if let Some(key) = unknown_key(error) {
        let known_keys = quoted_names(error.message()).skip(1);
        return unknown_name_message("key", key, known_keys);
    }

    let mut message = error.message().trim().to_owned();
    for (serde_words, plain_words) in PLAIN_WORDS {
        message = message.replace(serde_words, plain_words);
    }
    message
}

/// Returns the key if the error is serde's "unknown field `key`, expected one of `a`, `b`".
pub fn unknown_key(error: &toml::de::Error) -> Option<&str> {
    let after_cause = error.message().trim().strip_prefix("unknown field")?;
    quoted_names(after_cause).next()
}

/// Returns what stands between each pair of backticks.
fn quoted_names(message: &str) -> impl Iterator<Item = &str> {
    message.split('`').skip(1).step_by(2)
}
