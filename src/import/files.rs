//! Goes through files and folders, and turns each JSON document in them into a run.

use std::{
    fs::File,
    io::{Cursor, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use serde_json::value::RawValue;
use walkdir::{DirEntry, WalkDir};

use super::{
    cts, formats, json_stream, overrides::ImportOverrides, run_document, tool_run, unpack,
};
use crate::model::Run;

/// This many bytes at the start of a file are enough to tell whether the CTS wrote it.
const BYTES_TO_RECOGNISE_CTS: usize = 256;

/// Calls `on_run` with each run in these files and folders. It holds one run in memory at a time.
pub fn for_each_run(
    paths: &[PathBuf],
    overrides: &ImportOverrides,
    mut on_run: impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    let cannot_import = |path: &Path| format!("cannot import {}", path.display());

    for path in paths {
        let files = files_to_import(path).with_context(|| cannot_import(path))?;
        for file in files {
            let stream = File::open(&file).with_context(|| cannot_import(&file))?;
            read_stream(stream, overrides, &mut on_run).with_context(|| cannot_import(&file))?;
        }
    }
    Ok(())
}

/// Returns the JSON files under a folder, or the path itself if it is not a folder.
fn files_to_import(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }

    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry?;
        if is_json_file(&entry) {
            files.push(entry.into_path());
        }
    }

    if files.is_empty() {
        bail!("the folder has no .json or .jsonl file");
    }
    Ok(files)
}

/// Accepts names such as `runs.jsonl` and `results.json.bz2` too, but no hidden file.
fn is_json_file(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    entry.path().is_file() && name.contains(".json") && !name.starts_with('.')
}

/// Calls `on_run` with each run in the contents of one file.
pub(super) fn read_stream(
    stream: impl Read,
    overrides: &ImportOverrides,
    on_run: &mut impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    let mut document_count = 0;

    json_stream::for_each_value(json_text(stream)?, |value| {
        for document in documents_in(value)? {
            document_count += 1;
            let mut run = parse_run(document.get(), overrides);
            if document_count > 1 {
                run = run.with_context(|| format!("document {document_count}"));
            }
            on_run(run?)?;
        }
        Ok(())
    })?;

    if document_count == 0 {
        bail!("it holds no run");
    }
    Ok(())
}

/// Unpacks a file's text, and repairs it if the CTS wrote it, since that only looks like JSON.
fn json_text<'a>(file: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
    let mut text = unpack::text_reader(file)?;

    let mut start = Vec::new();
    unpack::read_up_to(BYTES_TO_RECOGNISE_CTS, &mut text, &mut start)?;
    let is_cts_file = cts::escapes::is_cts_file(&start);
    let whole_text = Cursor::new(start).chain(text);

    if is_cts_file {
        let repaired = cts::escapes::repair(&unpack::read_to_string(whole_text)?);
        return Ok(Box::new(Cursor::new(repaired)));
    }
    Ok(Box::new(whole_text))
}

/// A top-level value is either one document or an array of documents.
fn documents_in(value: &RawValue) -> Result<Vec<&RawValue>> {
    if value.get().starts_with('[') {
        Ok(serde_json::from_str(value.get())?)
    } else {
        Ok(vec![value])
    }
}

/// Parses a run document, or else the results of another tool.
fn parse_run(json: &str, overrides: &ImportOverrides) -> Result<Run> {
    let document_error = match run_document::parse_run_document(json.as_bytes()) {
        Ok(run) => return Ok(run),
        Err(error) => error,
    };
    if run_document::has_format_number(json)? {
        return Err(document_error);
    }

    match formats::read_tool_results(json)? {
        Some(results) => tool_run::make_run(results, json, overrides),
        None => Err(document_error),
    }
}
