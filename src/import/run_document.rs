//! Parses a run document, which is clmatrix's own format.

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;

use crate::model::{Run, check_format, limits};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The one field that the run documents of all releases have in common.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct FormatField {
    format: Option<u32>,
}

/// Parses one run document. The error says what is wrong with it.
pub fn parse_run_document(json: &[u8]) -> Result<Run> {
    if json.len() > limits::RUN_DOCUMENT {
        bail!(
            "a run document may be at most {}",
            limits::describe_size(limits::RUN_DOCUMENT)
        );
    }

    let json = json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(json);
    serde_json::from_slice(json).map_err(|error| explain_parse_error(json, &error))
}

/// Returns whether a JSON object states a format number, as only a run document does.
pub fn has_format_number(json: &str) -> Result<bool> {
    let field: FormatField = serde_json::from_str(json)?;
    Ok(field.format.is_some())
}

fn explain_parse_error(json: &[u8], parse_error: &serde_json::Error) -> anyhow::Error {
    // A newer format may have any shape, so an unknown format number is the more useful message.
    if let Ok(field) = serde_json::from_slice::<FormatField>(json)
        && let Some(format) = field.format
        && let Err(message) = check_format(format)
    {
        return anyhow!(message);
    }
    anyhow!("not a run document: {parse_error}")
}
