//! The table of import formats: the other tools whose results `clmatrix import` reads.
//!
//! To add a format, write a module like `piglit.rs` or `junit/`, whose `read` turns the tool's text
//! into [`ToolResults`]. Then add an entry to [`FORMATS`], and a sample to `tests.rs`. A format that
//! is neither JSON nor XML also needs a variant of [`Syntax`], and the compiler shows what follows.
//!
//! Name a new format in the help of `src/cli/commands/import.rs`, and in `docs/fleet.md`.

use anyhow::{Context, Result};

use super::{
    cts,
    document::{Document, Syntax},
    junit, piglit,
    tool_results::ToolResults,
};

/// The format in which another tool writes its results.
struct ImportFormat {
    /// Error messages call the format by this name.
    name: &'static str,
    syntax: Syntax,
    /// The format is recognised by any of these names, which no other format of its syntax has at
    /// its top level.
    identifying_names: &'static [&'static str],
    read: fn(text: &str) -> Result<ToolResults>,
}

const FORMATS: &[ImportFormat] = &[
    ImportFormat {
        name: "piglit's results",
        syntax: Syntax::Json,
        identifying_names: &["tests"],
        read: piglit::read,
    },
    ImportFormat {
        name: "OpenCL-CTS results",
        syntax: Syntax::Json,
        identifying_names: &["cmd"],
        read: cts::read,
    },
    ImportFormat {
        name: "the JUnit XML of one run",
        syntax: Syntax::Xml,
        identifying_names: junit::ROOT_ELEMENTS,
        read: |text| junit::read(text.as_bytes()),
    },
];

/// Reads a document in the first format that recognises it. Returns `None` if no format does.
pub fn read_tool_results(document: Document) -> Result<Option<ToolResults>> {
    let Some(format) = find_format(document.syntax, &document.top_level_names()?) else {
        return Ok(None);
    };
    let results = (format.read)(document.text).with_context(|| format!("not {}", format.name))?;
    Ok(Some(results))
}

/// Returns whether a document with these names at its top level is in any of the formats.
pub fn is_known(syntax: Syntax, top_level_names: &[String]) -> bool {
    find_format(syntax, top_level_names).is_some()
}

fn find_format(syntax: Syntax, top_level_names: &[String]) -> Option<&'static ImportFormat> {
    FORMATS.iter().find(|format| {
        let identifies = |name: &String| format.identifying_names.contains(&name.as_str());
        format.syntax == syntax && top_level_names.iter().any(identifies)
    })
}
