//! The table of import formats: the other tools whose results `clmatrix import` reads.
//!
//! To add a format in JSON, write a module like `piglit.rs`, whose `read` turns the tool's JSON
//! into [`ToolResults`]. Then add an entry to [`FORMATS`], and a sample to `tests.rs`.
//!
//! Another syntax needs two more changes. `files.rs` takes only `.json` files from a folder and
//! reads each file as JSON, so it has to recognise the new kind first. And `tool_run.rs` makes a
//! run's id from the file's JSON, so it needs another way to hash the file.
//!
//! Name a new format in the help of `src/cli/commands/import.rs`, and in `docs/fleet.md`.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::de::IgnoredAny;

use super::{cts, piglit, tool_results::ToolResults};

/// The JSON format in which another tool writes its results.
struct ImportFormat {
    /// Error messages call the format by this name.
    name: &'static str,
    /// The format is recognised by this key, which no other format has at its top level.
    identifying_key: &'static str,
    read: fn(json: &str) -> Result<ToolResults>,
}

const FORMATS: &[ImportFormat] = &[
    ImportFormat {
        name: "piglit's results",
        identifying_key: "tests",
        read: piglit::read,
    },
    ImportFormat {
        name: "OpenCL-CTS results",
        identifying_key: "cmd",
        read: cts::read,
    },
];

/// Reads a JSON object in the first format that recognises it. Returns `None` if no format does.
pub fn read_tool_results(json: &str) -> Result<Option<ToolResults>> {
    let top_level: HashMap<String, IgnoredAny> = serde_json::from_str(json)?;

    for format in FORMATS {
        if top_level.contains_key(format.identifying_key) {
            let results = (format.read)(json).with_context(|| format!("not {}", format.name))?;
            return Ok(Some(results));
        }
    }
    Ok(None)
}
