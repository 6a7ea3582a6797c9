//! Goes through files and folders, and turns each document in them into a run.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use serde_json::value::RawValue;
use walkdir::{DirEntry, WalkDir};

use super::{
    cts,
    document::{Document, Syntax},
    formats, json_stream,
    overrides::ImportOverrides,
    run_document, tool_run, unpack,
};
use crate::model::Run;

/// This many bytes at the start of a file are enough to tell its syntax and who wrote it.
const BYTES_TO_RECOGNISE_FILE: usize = 16 * 1024;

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

/// Returns the results under a folder, or the path itself if it is not a folder.
fn files_to_import(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }

    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry?;
        if may_hold_results(&entry) {
            files.push(entry.into_path());
        }
    }

    if files.is_empty() {
        bail!("the folder has no .json or .jsonl file, and no .xml file in JUnit XML");
    }
    Ok(files)
}

fn may_hold_results(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if name.starts_with('.') || !entry.path().is_file() {
        return false;
    }
    match Syntax::of_file_name(&name) {
        Some(Syntax::Json) => true,
        // A build folder has other XML too. A file that cannot be read is kept, for its error.
        Some(Syntax::Xml) => !is_other_xml(entry.path()).unwrap_or(false),
        None => false,
    }
}

fn is_other_xml(path: &Path) -> Result<bool> {
    let start = read_start(&mut unpack::text_reader(File::open(path)?)?)?;
    let document = Document {
        syntax: Syntax::Xml,
        text: &String::from_utf8_lossy(&start),
    };
    Ok(!formats::is_known(
        Syntax::Xml,
        &document.top_level_names()?,
    ))
}

fn read_start(text: &mut impl Read) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    unpack::read_up_to(BYTES_TO_RECOGNISE_FILE, text, &mut start)?;
    Ok(start)
}

/// Calls `on_run` with each run in the contents of one file.
pub(super) fn read_stream(
    stream: impl Read,
    overrides: &ImportOverrides,
    on_run: &mut impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    let mut text = unpack::text_reader(stream)?;
    let start = read_start(&mut text)?;
    let whole_text = start.as_slice().chain(text);

    match Syntax::of_text(&start) {
        Syntax::Xml => on_run(parse_xml(&unpack::read_to_string(whole_text)?, overrides)?),
        // What the CTS writes only looks like JSON.
        Syntax::Json if cts::escapes::is_cts_file(&start) => {
            let repaired = cts::escapes::repair(&unpack::read_to_string(whole_text)?);
            read_json(repaired.as_bytes(), overrides, on_run)
        }
        Syntax::Json => read_json(whole_text, overrides, on_run),
    }
}

fn parse_xml(text: &str, overrides: &ImportOverrides) -> Result<Run> {
    let document = Document {
        syntax: Syntax::Xml,
        text,
    };
    match formats::read_tool_results(document)? {
        Some(results) => tool_run::make_run(results, document, overrides),
        None => {
            bail!("it is XML, but not JUnit XML, which begins with <testsuites> or <testsuite>")
        }
    }
}

fn read_json(
    text: impl Read,
    overrides: &ImportOverrides,
    on_run: &mut impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    let mut document_count = 0;

    json_stream::for_each_value(text, |value| {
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

    let document = Document {
        syntax: Syntax::Json,
        text: json,
    };
    match formats::read_tool_results(document)? {
        Some(results) => tool_run::make_run(results, document, overrides),
        None => Err(document_error),
    }
}
