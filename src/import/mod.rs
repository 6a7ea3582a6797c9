//! Reads files into runs: our own documents, and other tools' results.
//!
//! A new format is a module with a `read` that returns a [`ToolResults`], and a line in [`FORMATS`].

mod clinfo;
mod cts;
mod piglit;
pub mod reference;
mod tool_results;
mod unpack;

use std::{
    collections::HashMap,
    fs::File,
    io::{Cursor, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;
use tool_results::ToolResults;
pub use tool_results::{BROKEN_SET_UP, ImportOverrides, is_foreign};
pub use unpack::read_text;
use walkdir::WalkDir;

use crate::model::{Run, check_format, limits};

/// The start of a run whose file has no date. Whoever stores it gives it the date of its first import.
pub const UNDATED: chrono::DateTime<chrono::Utc> = chrono::DateTime::UNIX_EPOCH;

/// Another tool's results: their name, a key that only their top level has, and their reader.
type Format = (&'static str, &'static str, fn(&str) -> Result<ToolResults>);

const FORMATS: [Format; 2] = [
    ("piglit's results", "tests", piglit::read),
    ("OpenCL-CTS results", "cmd", cts::read),
];

/// What every run document has, in any release.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Glance {
    format: Option<u32>,
}

/// One run document. The error says what is wrong with it.
pub fn document(json: &[u8]) -> Result<Run> {
    if json.len() > limits::RUN_DOCUMENT {
        bail!(
            "a run document may be at most {}",
            limits::describe(limits::RUN_DOCUMENT)
        );
    }
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    serde_json::from_slice(json).map_err(|error| {
        // A newer format may have any shape, so its number comes before the complaint about that.
        let format = serde_json::from_slice(json)
            .ok()
            .and_then(|glance: Glance| glance.format);
        anyhow!(
            format
                .and_then(|it| check_format(it).err())
                .unwrap_or_else(|| format!("not a run document: {error}"))
        )
    })
}

fn foreign(json: &str) -> Result<Option<ToolResults>> {
    if serde_json::from_str::<Glance>(json)?.format.is_some() {
        return Ok(None);
    }
    let keys: HashMap<String, IgnoredAny> = serde_json::from_str(json)?;
    let format = FORMATS.iter().find(|(_, key, _)| keys.contains_key(*key));
    format
        .map(|(name, _, read)| read(json).with_context(|| format!("not {name}")))
        .transpose()
}

/// Hands over each run of these files and folders, without holding more than one in memory.
pub fn read(
    paths: &[PathBuf],
    overrides: &ImportOverrides,
    mut take: impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    for path in paths {
        let context = || format!("cannot import {}", path.display());
        for file in files(path).with_context(context)? {
            let read = File::open(&file)
                .map_err(Into::into)
                .and_then(|it| read_stream(it, overrides, &mut take));
            read.with_context(|| format!("cannot import {}", file.display()))?;
        }
    }
    Ok(())
}

fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries: Vec<_> = WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .try_collect()?;
    let is_json = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        entry.path().is_file() && name.contains(".json") && !name.starts_with('.')
    };
    let found = entries
        .into_iter()
        .filter(is_json)
        .map(walkdir::DirEntry::into_path)
        .collect_vec();
    if found.is_empty() {
        bail!("the folder has no .json or .jsonl file");
    }
    Ok(found)
}

/// The file's text, as JSON also where the CTS has written something that only looks like it.
fn json_text<'a>(file: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
    let mut text = unpack::unpacked(file)?;
    let mut start = Vec::new();
    unpack::read_up_to(256, &mut text, &mut start)?;
    let is_cts_file = cts::escapes::is_cts_file(&start);
    let whole = Cursor::new(start).chain(text);
    if is_cts_file {
        return Ok(Box::new(Cursor::new(cts::escapes::repair(
            &unpack::read_all(whole)?,
        ))));
    }
    Ok(Box::new(whole))
}

fn read_stream(
    stream: impl Read,
    overrides: &ImportOverrides,
    take: &mut impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    let mut count = 0;
    unpack::each_json_value(json_text(stream)?, |value| {
        let members: Vec<&RawValue> = if value.get().starts_with('[') {
            serde_json::from_str(value.get())?
        } else {
            vec![value]
        };
        for json in members.into_iter().map(RawValue::get) {
            count += 1;
            let run = document(json.as_bytes())
                .or_else(|error| foreign(json)?.ok_or(error)?.into_run(json, overrides));
            take(if count > 1 {
                run.with_context(|| format!("document {count}"))
            } else {
                run
            }?)?;
        }
        Ok(())
    })?;
    if count == 0 {
        bail!("it holds no run");
    }
    Ok(())
}

#[cfg(test)]
mod tests;
