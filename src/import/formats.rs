//! The table of import formats: the other tools whose results `clmatrix import` reads.
//!
//! To add a format, write a module like `piglit.rs` or `junit/`, whose `read` turns the tool's text
//! into [`ToolResults`]. Then add an entry to [`FORMATS`], and a sample to `tests.rs`.
//!
//! Name a new format in the help of `src/cli/commands/import.rs`, and in `docs/importing.md`.

use anyhow::{Context, Result};

use super::{
    cts, deqp_runner,
    document::{Document, Syntax},
    junit, piglit,
    tool_results::ToolResults,
};

/// The format in which another tool writes its results.
struct ImportFormat {
    /// Error messages call the format by this name.
    name: &'static str,
    syntax: Syntax,
    recognition: Recognition,
    read: fn(text: &str) -> Result<ToolResults>,
}

enum Recognition {
    /// The document has one of these names at its top level, as no other format of its syntax has.
    ByName(&'static [&'static str]),
    ByContents(fn(text: &str) -> bool),
}

const FORMATS: &[ImportFormat] = &[
    ImportFormat {
        name: "piglit's results",
        syntax: Syntax::Json,
        recognition: Recognition::ByName(&["tests"]),
        read: piglit::read,
    },
    ImportFormat {
        name: "OpenCL-CTS results",
        syntax: Syntax::Json,
        recognition: Recognition::ByName(&["cmd"]),
        read: cts::read,
    },
    ImportFormat {
        name: "clvk's results",
        syntax: Syntax::Json,
        recognition: Recognition::ByName(&["test-results"]),
        read: cts::clvk::read,
    },
    ImportFormat {
        name: "the OpenCL-CTS's file of expected results",
        syntax: Syntax::Json,
        recognition: Recognition::ByContents(cts::golden::is_golden_file),
        read: cts::golden::read,
    },
    ImportFormat {
        name: "a list of deqp-runner or Mesa",
        syntax: Syntax::Text,
        recognition: Recognition::ByContents(deqp_runner::is_list),
        read: deqp_runner::read,
    },
    ImportFormat {
        name: "the OpenCL-CTS's output of one run",
        syntax: Syntax::Text,
        recognition: Recognition::ByContents(cts::console::is_console_output),
        read: cts::console::read,
    },
    ImportFormat {
        name: "the JUnit XML of one run",
        syntax: Syntax::Xml,
        recognition: Recognition::ByName(junit::ROOT_ELEMENTS),
        read: |text| junit::read(text.as_bytes()),
    },
];

/// Reads a document in the first format that recognises it. Returns `None` if no format does.
pub fn read_tool_results(document: Document) -> Result<Option<ToolResults>> {
    let Some(format) = find_format(document)? else {
        return Ok(None);
    };
    let results = (format.read)(document.text).with_context(|| format!("not {}", format.name))?;
    Ok(Some(results))
}

/// Returns whether the document is in any of the formats. Of XML and text, its start is enough.
pub fn is_known(document: Document) -> Result<bool> {
    Ok(find_format(document)?.is_some())
}

fn find_format(document: Document) -> Result<Option<&'static ImportFormat>> {
    let top_level_names = document.top_level_names()?;
    let is_recognised = |format: &&ImportFormat| match format.recognition {
        Recognition::ByName(names) => top_level_names
            .iter()
            .any(|name| names.contains(&name.as_str())),
        Recognition::ByContents(is_format) => is_format(document.text),
    };
    let mut of_its_syntax = FORMATS
        .iter()
        .filter(|format| format.syntax == document.syntax);
    Ok(of_its_syntax.find(is_recognised))
}
