//! The run document, which agents upload, `import` reads and `export` writes.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{
    CaseId, CaseMark, CaseSource, Outcome, PackedSource, Revision, RunDeviceRule, RunId, Stack,
    Status, Workaround, is_default, limits::check_name,
};

/// This release writes run documents of this `format`, and reads none that is newer.
const CURRENT_FORMAT: u32 = 1;

/// One pass over cases on one stack of one machine, or the part of it that is known so far.
///
/// The store adds up all documents that have the same `id`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The document is written in this version of the format.
    pub format: u32,
    pub id: RunId,
    pub machine: String,
    pub started: DateTime<Utc>,
    pub stack: Stack,
    pub results: Vec<CaseResult>,
    /// This is false while more results are to come.
    #[serde(default = "finished_by_default")]
    pub finished: bool,
    /// The run will have this many results unless it stops early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned: Option<usize>,
    /// A reference run is part of the history that ships with clmatrix.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reference: bool,
    /// This program made the run, for example `clmatrix 0.1.0` or `piglit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The cases' files are sent along, so that a server can show and report a kernel that it has
    /// never seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<CaseSource>,
    /// These cases' files would not fit in a document as part of `cases`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packed_cases: Vec<PackedSource>,
    /// If the run is excluded from the history, this is the reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excluded: Option<String>,
    /// People have attached these marks to faults on this run's stack.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<CaseMark>,
    /// These rules merge and split the devices of this run and of earlier ones. The oldest is
    /// first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub device_rules: Vec<RunDeviceRule>,
}

fn finished_by_default() -> bool {
    true
}

impl Run {
    /// Creates a run that has no results and is marked as finished.
    pub fn new(id: RunId, machine: String, started: DateTime<Utc>, stack: Stack) -> Self {
        Self {
            format: CURRENT_FORMAT,
            id,
            machine,
            started,
            stack,
            results: Vec::new(),
            finished: true,
            planned: None,
            reference: false,
            agent: None,
            cases: Vec::new(),
            packed_cases: Vec::new(),
            excluded: None,
            marks: Vec::new(),
            device_rules: Vec::new(),
        }
    }

    /// Fails with the reason if the document cannot be stored.
    pub fn validate(&self) -> Result<(), String> {
        check_format(self.format)?;
        check_name("id", self.id.as_str())?;
        check_name("machine", &self.machine)?;
        self.stack.validate()?;
        for mark in &self.marks {
            mark.validate()?;
        }

        for result in &self.results {
            check_case_names(&result.case, &result.revision)?;
        }
        let packed_sources = self.packed_cases.iter().map(PackedSource::as_packed);
        for source in self.cases.iter().chain(packed_sources) {
            check_case_names(&source.case, &source.revision)?;
        }

        for result in &self.results {
            if has_negative_time(&result.outcome) {
                return Err(format!("{} has a negative time", result.case));
            }
        }
        Ok(())
    }
}

/// Refuses a document's `format` that this release cannot read.
pub fn check_format(format: u32) -> Result<(), String> {
    match format {
        1..=CURRENT_FORMAT => Ok(()),
        0 => Err("the document has format 0, but `format` starts at 1".into()),
        _ => Err(format!(
            "the document has format {format}, and this release reads up to {CURRENT_FORMAT}; \
             upgrade clmatrix"
        )),
    }
}

fn check_case_names(case: &CaseId, revision: &Revision) -> Result<(), String> {
    check_name("case", case.as_str())?;
    check_name("revision", revision.as_str())
}

fn has_negative_time(outcome: &Outcome) -> bool {
    let is_negative = |time: Option<f64>| time.is_some_and(|seconds| seconds < 0.0);
    is_negative(outcome.seconds)
        || is_negative(outcome.build_seconds)
        || is_negative(outcome.kernel_seconds)
}

/// What one case came to in one run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub case: CaseId,
    pub revision: Revision,
    /// The outcome holds the verdict, with the evidence of the last attempt.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// These attempts came before the last one, and the oldest is first. The last of several
    /// attempts always runs in a fresh worker.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lockup: Option<Lockup>,
    /// The case failed, but it passed with each of these changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub workarounds: Vec<Workaround>,
}

impl CaseResult {
    pub fn new(case: CaseId, revision: Revision, outcome: Outcome) -> Self {
        Self {
            case,
            revision,
            outcome,
            attempts: Vec::new(),
            lockup: None,
            workarounds: Vec::new(),
        }
    }

    /// Returns whether the case passed after it had failed in a fresh worker. A failure in a reused
    /// worker does not count, because the case before it may have caused it.
    pub fn is_flake(&self) -> bool {
        let failed_in_fresh_worker =
            |attempt: &Attempt| attempt.fresh && attempt.outcome.status.is_failure();
        self.outcome.status == Status::Pass && self.attempts.iter().any(failed_in_fresh_worker)
    }
}

/// One execution of a case in a worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// A worker is fresh if it has run no case before this one.
    #[serde(default)]
    pub fresh: bool,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The machine went down while this case ran on this stack, in this run or an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lockup {
    /// It could have been a power cut, so the status is `blocked`.
    Suspected,
    /// The kernel's log or a retry has shown that the case did it. The status is `hang`, or
    /// `blocked` if the case was not run again.
    Confirmed,
}
