//! What a suite of the OpenCL-CTS writes to `CL_CONFORMANCE_RESULTS_FILENAME`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::Foreign;
use crate::model::{Outcome, Status};

#[derive(Deserialize)]
struct Results {
    cmd: String,
    results: BTreeMap<String, Status>,
}

pub fn read(json: &str) -> Result<Foreign> {
    let Results { cmd, results } = serde_json::from_str(json)?;
    let program = cmd.trim().rsplit(['/', '\\']).next().unwrap_or_default();
    let suite = program.trim_start_matches("test_").trim_end_matches(".exe");
    let outcomes = results
        .into_iter()
        .map(|(name, status)| (format!("{suite}/{name}"), Outcome::bare(status)));
    Ok(Foreign { tool: "cts", outcomes: outcomes.collect(), ..Foreign::default() })
}
