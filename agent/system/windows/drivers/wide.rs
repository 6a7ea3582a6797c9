//! Converts to and from the wide strings of Windows, which end in a zero.

use std::{ffi::OsString, os::windows::ffi::OsStringExt};

pub fn to_wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}

/// Returns the text up to the first zero.
pub fn from_wide(buffer: &[u16]) -> OsString {
    let text = buffer.split(|unit| *unit == 0).next();
    OsString::from_wide(text.unwrap_or_default())
}
