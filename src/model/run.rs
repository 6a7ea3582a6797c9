//! The run document: what agents upload, and what `import` and `export` speak.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{
    CaseId, CaseMark, CaseSource, Outcome, PackedSource, Revision, RunDeviceRule, RunId, Stack,
    Status, Workaround, is_default, limits::check_name,
};

/// The newest `format` of a run document that this release reads, and the one it writes.
pub const FORMAT: u32 = 1;

/// One pass over cases on one stack of one machine, or the part of it that is known so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub format: u32,
    pub id: RunId,
    pub machine: String,
    pub started: DateTime<Utc>,
    pub stack: Stack,
    pub results: Vec<CaseResult>,
    /// False while more results are to come.
    #[serde(default = "finished_unless_told")]
    pub finished: bool,
    /// How many results the run set out to have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned: Option<usize>,
    /// Part of the history that ships with the product.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reference: bool,
    /// What made the run: `clmatrix 0.1.0`, `piglit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The cases' files, so that a server can show and report a kernel that it has never seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<CaseSource>,
    /// The cases whose files would not fit in a document as part of `cases`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packed_cases: Vec<PackedSource>,
    /// The reason why the run does not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excluded: Option<String>,
    /// What people have attached to faults on this run's stack.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<CaseMark>,
    /// Merges and splits of the devices of this run and of earlier ones, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub device_rules: Vec<RunDeviceRule>,
}

pub fn check_format(format: u32) -> Result<(), String> {
    match format {
        1..=FORMAT => Ok(()),
        0 => Err("`format` starts at 1".into()),
        _ => Err(format!(
            "the document has format {format}, and this release reads up to {FORMAT}; upgrade clmatrix"
        )),
    }
}

fn finished_unless_told() -> bool {
    true
}

impl Run {
    /// A finished run with no results yet.
    pub fn new(id: RunId, machine: String, started: DateTime<Utc>, stack: Stack) -> Self {
        Self {
            format: FORMAT,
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

    /// Why the document cannot be stored, if it cannot.
    pub fn check(&self) -> Result<(), String> {
        check_format(self.format)?;
        check_name("id", self.id.as_str())?;
        check_name("machine", &self.machine)?;
        self.stack.check()?;
        self.marks.iter().try_for_each(CaseMark::check)?;
        let packed = self.packed_cases.iter().map(PackedSource::as_packed);
        let sources = self
            .cases
            .iter()
            .chain(packed)
            .map(|source| (&source.case, &source.revision));
        for (case, revision) in self
            .results
            .iter()
            .map(|it| (&it.case, &it.revision))
            .chain(sources)
        {
            check_name("case", case.as_str()).and(check_name("revision", revision.as_str()))?;
        }
        for result in &self.results {
            let Outcome {
                seconds,
                build_seconds,
                kernel_seconds,
                ..
            } = result.outcome;
            if [seconds, build_seconds, kernel_seconds]
                .into_iter()
                .flatten()
                .any(|time| time < 0.0)
            {
                return Err(format!("{} has a negative time", result.case));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub case: CaseId,
    pub revision: Revision,
    /// The verdict, with the evidence of the last attempt.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The attempts before the last, oldest first. The last of several is always in a fresh worker.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lockup: Option<Lockup>,
    /// Changes under which this failing case passed.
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

    /// Whether fresh workers disagreed. A failure in a reused worker may be the doing of the case
    /// before it, so it is only a note.
    pub fn is_flake(&self) -> bool {
        self.outcome.status == Status::Pass
            && self
                .attempts
                .iter()
                .any(|attempt| attempt.fresh && attempt.outcome.status.is_failure())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// Whether the worker had run no case before this one.
    #[serde(default)]
    pub fresh: bool,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The machine went down while this case ran on this stack, in this run or an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lockup {
    /// It could have been a power cut. The status is `blocked`.
    Suspected,
    /// By the kernel's log or by a retry. The status is `hang`, or `blocked` where it was not run again.
    Confirmed,
}
