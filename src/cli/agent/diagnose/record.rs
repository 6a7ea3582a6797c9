//! Stores a diagnosis, for the application's page of the dashboard.

use std::path::Path;

use anyhow::Result;
use chrono::Utc;

use super::handover::WrittenFiles;
use crate::{
    agent::{diagnosing::Finding, drivers::Device},
    corpus::CommandCase,
    model::{CaseId, Diagnosis, Revision},
    store::Store,
};

/// Returns the id that `exec` has recorded this very command under, or else one made of its words.
pub fn application_id(store: &Store, command: &CommandCase, revision: &Revision) -> Result<CaseId> {
    let history = store.history()?;
    let mut recorded = history
        .lineages
        .iter()
        .flat_map(|lineage| &lineage.current_revisions);
    if let Some((id, _)) = recorded.find(|(_, current)| *current == revision) {
        return Ok(id.clone());
    }

    // A script says more than its interpreter.
    let paths = || command.words.iter().take(2).map(Path::new);
    let script = paths().rfind(|path| path.is_file());
    let stem = script.or(paths().next()).and_then(Path::file_stem);
    Ok(stem.map_or(command.id.clone(), |stem| {
        stem.to_string_lossy().into_owned().into()
    }))
}

pub fn diagnosis(
    application: CaseId,
    revision: Revision,
    device: &Device,
    finding: &Finding,
    files: &WrittenFiles,
) -> Diagnosis {
    Diagnosis {
        application,
        revision,
        made: Utc::now(),
        device: device.to_string(),
        conclusion: finding.conclusion,
        reason: finding.reason.clone(),
        kernel: finding.kernel().map(String::from),
        line: finding.line.as_ref().map(ToString::to_string),
        evidence: finding
            .evidence
            .iter()
            .chain(&files.remarks)
            .cloned()
            .collect(),
        workaround: finding.describe_workaround(),
        case: files.case.clone(),
    }
}
