//! Words the result of a diagnosis, for people and for scripts.

use std::path::Path;

use serde::Serialize;

use super::handover::WrittenFiles;
use crate::{
    agent::diagnosing::{Finding, SourceLine},
    model::Conclusion,
};

/// The line of `diagnose --json`.
#[derive(Serialize)]
pub struct ResultLine<'a> {
    conclusion: Conclusion,
    reason: String,
    kernel: Option<&'a str>,
    case_file: Option<&'a Path>,
    report: Option<&'a Path>,
    line: Option<&'a SourceLine>,
    evidence: Vec<&'a String>,
    workaround: Option<String>,
    last_calls: &'a [String],
}

impl<'a> ResultLine<'a> {
    pub fn new(finding: &'a Finding, files: &'a WrittenFiles) -> Self {
        let mut reason = finding.reason.clone();
        if let Some(line) = &finding.line {
            reason += &format!(" {line}");
        }
        if !finding.last_calls.is_empty() {
            reason += &format!(" Its last calls: {}.", finding.last_calls.join(", "));
        }
        Self {
            conclusion: finding.conclusion,
            reason,
            kernel: finding.kernel(),
            case_file: files.case_file.as_deref(),
            report: files.report.as_deref(),
            line: finding.line.as_ref(),
            evidence: finding.evidence.iter().chain(&files.remarks).collect(),
            workaround: finding
                .workaround
                .as_ref()
                .map(|found| found.describe_change()),
            last_calls: &finding.last_calls,
        }
    }
}

pub fn closing_text(finding: &Finding, files: &WrittenFiles) -> String {
    let heading = finding.conclusion.sentence();
    let mut lines = vec![String::new(), format!("{heading} {}", finding.reason)];
    lines.extend(finding.line.iter().map(|line| format!("  {line}")));
    for sentence in finding.evidence.iter().chain(&files.remarks) {
        lines.push(format!("- {sentence}"));
    }
    if !finding.last_calls.is_empty() {
        lines.push("Its last OpenCL calls:".to_owned());
        lines.extend(finding.last_calls.iter().map(|call| format!("  {call}")));
    }

    lines.extend(finding.describe_workaround());
    if let Some(path) = &files.case_file {
        lines.push(format!("The case: {}", path.display()));
    }
    if let Some(path) = &files.report {
        lines.push(format!("For the vendor: {}", path.display()));
    }
    lines.join("\n")
}
