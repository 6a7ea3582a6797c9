//! Packs files into a zip that is safe to unpack.

use std::io::{Cursor, Write};

use anyhow::Result;
use chrono::{DateTime, Datelike, Timelike, Utc};
use itertools::Itertools;
use zip::{ZipWriter, write::SimpleFileOptions};

pub struct BundleFile {
    pub path: String,
    pub contents: Vec<u8>,
}

impl BundleFile {
    pub fn new(path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.into(),
            contents: contents.into(),
        }
    }
}

/// Returns the bytes of the zip. Of several files with one path, only the first is packed.
pub fn write_zip(files: Vec<BundleFile>, modified: DateTime<Utc>) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default().last_modified_time(zip_time(modified));

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files.into_iter().unique_by(|file| file.path.clone()) {
        zip.start_file(file.path, options)?;
        zip.write_all(&file.contents)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Rounds down to the minute. A year that a zip cannot hold gives the zip's earliest date.
fn zip_time(time: DateTime<Utc>) -> zip::DateTime {
    let converted = zip::DateTime::from_date_and_time(
        time.year() as u16,
        time.month() as u8,
        time.day() as u8,
        time.hour() as u8,
        time.minute() as u8,
        0,
    );
    converted.unwrap_or_default()
}

/// Turns a name from a run document into a path that stays inside the zip on any system.
pub fn safe_path(name: &str) -> String {
    name.split('/').map(safe_component).join("/")
}

fn safe_component(component: &str) -> String {
    let is_unsafe = |c: char| !c.is_alphanumeric() && !"-_.+".contains(c);
    let safe = component.replace(is_unsafe, "_");

    let is_empty_or_dots = safe.trim_matches('.').is_empty();
    if is_empty_or_dots { "_".into() } else { safe }
}
