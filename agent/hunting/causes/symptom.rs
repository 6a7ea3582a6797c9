//! The way in which a kernel fails, without what changes as it shrinks.

use crate::{
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{Mismatch, Outcome, Phase, Status},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symptom {
    /// A miscompiled kernel gives wrong values or uses a bad address, often by turns.
    WrongCode,
    WrongOutput,
    /// The driver refuses the kernel or aborts, and says this.
    Complaint(String),
    /// The driver refuses the kernel or crashes, and does not say why.
    Silent {
        phase: Option<Phase>,
    },
    Hang,
}

impl Symptom {
    /// Returns `None` unless the outcome is a failure.
    pub fn of(outcome: &Outcome) -> Option<Self> {
        let complaint = match (outcome.status, &outcome.mismatch) {
            (Status::Fail, Some(Mismatch::Values { .. })) => return Some(Self::WrongCode),
            (Status::Fail, Some(Mismatch::Stdout { .. })) => return Some(Self::WrongOutput),
            (Status::Hang, _) => return Some(Self::Hang),
            (Status::Fail, None) => diagnostic::first_error(outcome),
            (Status::Crash, _) => diagnostic::abort_message(outcome),
            _ => return None,
        };

        Some(match complaint {
            Some(message) => {
                let diagnostic = Diagnostic {
                    file: None,
                    line: None,
                    message,
                };
                Self::Complaint(diagnostic.normalized_message())
            }
            None if outcome.status == Status::Crash && outcome.phase >= Some(Phase::Launch) => {
                Self::WrongCode
            }
            None => Self::Silent {
                phase: outcome.phase,
            },
        })
    }
}
