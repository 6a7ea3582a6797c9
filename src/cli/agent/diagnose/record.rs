//! Stores a diagnosis, for the application's page of the dashboard.

use chrono::Utc;

use super::handover::WrittenFiles;
use crate::{
    agent::{diagnosing::Finding, drivers::Device},
    model::{CaseId, Diagnosis, Revision},
};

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
