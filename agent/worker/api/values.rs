//! Passes strings and lists between Rust and a driver.

use std::{ffi::CString, ptr::null_mut};

use super::error::ClError;
use crate::agent::protocol::stop::Stop;

/// Fetches a list in OpenCL's two calls: the first for its length, and the second for its items.
///
/// `query` takes the buffer's capacity, the buffer, and the place to write the length to. The
/// buffer starts out filled with `blank_item`.
pub fn query_list<Item: Clone, Length: Copy + Default + TryInto<usize>>(
    blank_item: Item,
    query: impl Fn(Length, *mut Item, *mut Length) -> Result<(), ClError>,
) -> Result<Vec<Item>, ClError> {
    let no_capacity = Length::default();
    let mut length = Length::default();
    query(no_capacity, null_mut(), &raw mut length)?;

    let mut list = vec![blank_item; length.try_into().unwrap_or(0)];
    if !list.is_empty() {
        query(length, list.as_mut_ptr(), null_mut())?;
    }
    Ok(list)
}

/// Decodes a driver's string, which ends in NULs and may not be UTF-8.
pub fn string_from_driver(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    text.trim_end_matches('\0').to_owned()
}

pub fn c_string(text: &str) -> Result<CString, Stop> {
    CString::new(text).map_err(|_| Stop::NulInText(text.to_owned()))
}
