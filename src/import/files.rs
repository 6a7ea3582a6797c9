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
    clinfo, cts,
    document::{Document, Syntax},
    formats, json_stream, other_files,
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
    let mut text_files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry?;
        match syntax_of_results(&entry) {
            Some(Syntax::Text) => text_files.push(entry.into_path()),
            Some(_) => files.push(entry.into_path()),
            None => {}
        }
    }

    // A log beside a file of results is of the same run, and says less.
    if files.is_empty() {
        text_files.retain(|file| !repeats_results_beside_it(file));
        files = text_files;
    }
    if files.is_empty() {
        bail!(
            "the folder has no .json or .jsonl file, and no .xml, .csv, .log or .txt file with results"
        );
    }
    Ok(files)
}

/// deqp-runner writes its failures twice.
fn repeats_results_beside_it(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("failures") && file.with_file_name("results.csv").exists()
}

/// Returns `None` for a file that holds no results.
fn syntax_of_results(entry: &DirEntry) -> Option<Syntax> {
    let name = entry.file_name().to_string_lossy();
    if name.starts_with('.') || !entry.path().is_file() {
        return None;
    }
    let syntax = Syntax::of_file_name(&name)?;
    // A build folder has other XML and text too. A file that cannot be read is kept, for its error.
    let may_hold_results = syntax == Syntax::Json || is_known(entry.path(), syntax).unwrap_or(true);
    may_hold_results.then_some(syntax)
}

fn is_known(path: &Path, syntax: Syntax) -> Result<bool> {
    let start = read_start(&mut unpack::text_reader(File::open(path)?)?)?;
    formats::is_known(Document {
        syntax,
        text: &String::from_utf8_lossy(&start),
    })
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
        syntax @ (Syntax::Xml | Syntax::Text) => {
            let text = &unpack::read_to_string(whole_text)?;
            on_run(parse_xml_or_text(Document { syntax, text }, overrides)?)
        }
        // What the CTS writes only looks like JSON.
        Syntax::Json if cts::escapes::is_cts_file(&start) => {
            let repaired = cts::escapes::repair(&unpack::read_to_string(whole_text)?);
            read_json(repaired.as_bytes(), overrides, on_run)
        }
        Syntax::Json => read_json(whole_text, overrides, on_run),
    }
}

fn parse_xml_or_text(document: Document, overrides: &ImportOverrides) -> Result<Run> {
    if let Some(results) = formats::read_tool_results(document)? {
        return tool_run::make_run(results, document, overrides);
    }
    let is_web_page = document.top_level_names()? == ["html"];
    if document.syntax == Syntax::Xml && !is_web_page {
        bail!("it is XML, but not JUnit XML, which begins with <testsuites> or <testsuite>");
    }
    bail!(other_files::describe(document.text).unwrap_or(
        "it is not JSON or XML, and holds no results; `clmatrix import --help` lists the formats"
    ))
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
        None if clinfo::parse_stacks(json).is_empty() => Err(document_error),
        None => Err(other_files::describe(json).map_or(document_error, anyhow::Error::msg)),
    }
}
