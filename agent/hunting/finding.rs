//! One distinct fault that a hunt has found, and the description of its case.

use itertools::Itertools;

use super::causes::{Cause, Construct, Symptom};
use crate::model::{CaseId, CaseInfo, Outcome, Plan, Status};

const TAG: &str = "generated";

pub struct Finding {
    /// The kernel of this seed was reduced to the finding.
    pub seed: u64,
    pub plan: Plan,
    pub line_count: usize,
    /// A fresh worker has given this.
    pub outcome: Outcome,
    pub(super) cause: Cause,
    /// This is not set if the reduction was cut short.
    pub is_fully_reduced: bool,
    pub witnesses: Vec<Testimony>,
    /// This case is built alike, and fails on the device in the same way.
    pub known_case: Option<CaseId>,
    /// If this is set, the kernel may be at fault, and the driver is not accused.
    pub doubt: Option<String>,
}

/// What Oclgrind or the reference makes of a finding.
pub struct Testimony {
    pub device: String,
    pub status: Status,
}

/// Returns the description of a kernel as it was generated.
pub fn case_info(seed: u64) -> CaseInfo {
    CaseInfo {
        title: format!("The generated kernel of seed {seed} gives the right results"),
        tags: vec![TAG.to_owned()],
        ..CaseInfo::default()
    }
}

impl Finding {
    /// Returns words such as `a barrier in a loop and a return`.
    pub fn subject(&self) -> String {
        let constructs = &self.cause.constructs;
        let has_placed_barrier = [Construct::BarrierInLoop, Construct::BarrierInBranch]
            .iter()
            .any(|placed| constructs.contains(placed));
        let named = constructs
            .iter()
            .filter(|construct| !(has_placed_barrier && **construct == Construct::Barrier));
        match named.collect_vec().as_slice() {
            [] => "plain stores".to_owned(),
            [only] => only.to_string(),
            [others @ .., last] => format!("{} and {last}", others.iter().join(", ")),
        }
    }

    pub fn case_info(&self) -> CaseInfo {
        let duty = match self.cause.symptom {
            Symptom::WrongCode => "gives the right values",
            Symptom::WrongOutput => "prints the right text",
            Symptom::Complaint(_) | Symptom::Silent { .. } => "builds and runs",
            Symptom::Hang => "ends",
        };
        let clauses = self.cause.constructs.iter().map(clause).unique().join("; ");
        let mut tags = vec![TAG.to_owned()];
        if self.doubt.is_some() {
            tags.push("undefined".to_owned());
        }
        CaseInfo {
            title: format!("A kernel with {} {duty}", self.subject()),
            spec: if clauses.is_empty() {
                clause(&Construct::Long).to_owned()
            } else {
                clauses
            },
            tags,
            ..CaseInfo::default()
        }
    }
}

/// Returns the part of the specifications that says what a construct does.
fn clause(construct: &Construct) -> &'static str {
    use Construct::*;
    match construct {
        Barrier | BarrierInLoop | BarrierInBranch => "OpenCL C: Synchronization Functions",
        Printf | FormatPart(_) => "OpenCL C: printf",
        Guard | Offset => "OpenCL C: Work-Item Functions",
        Atomic => "OpenCL C: Atomic Functions",
        Function(name) if name.ends_with("conversion") => "OpenCL C: Explicit Conversions",
        Function(_) => "OpenCL C: Built-in Functions",
        Return | Jump | Loop | Switch => "C99 §6.8 Statements and blocks",
        Array | LocalMemory | Table => "OpenCL C: Address Space Qualifiers",
        Union | Struct => "C99 §6.5.2.3 Structure and union members",
        Helper => "C99 §6.5.2.2 Function calls",
        Units => "OpenCL API: clLinkProgram",
        NoOptimisation => "OpenCL API: Optimization Options",
        Operator(_) | Equality | ThreeLanes | Vector | Float | NarrowInteger | Long
        | SignedInteger => "OpenCL C: Operators",
    }
}
