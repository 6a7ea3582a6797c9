//! What it means to fail "in the same way".

use crate::{
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{Mismatch, Outcome, Phase, Status},
};

#[derive(Debug, PartialEq)]
pub struct Symptom {
    status: Status,
    phase: Option<Phase>,
    error: Option<String>,
    signal: Option<String>,
    /// The compiler's first complaint, without its numbers.
    complaint: Option<String>,
    /// Whether it is values that are wrong, or else output.
    of_values: Option<bool>,
}

impl Symptom {
    pub fn of(outcome: &Outcome) -> Self {
        let complaint = diagnostic::first_error(outcome).filter(|_| outcome.error.is_some());
        Self {
            status: outcome.status,
            phase: outcome.phase.filter(|_| outcome.status != Status::Pass),
            error: outcome.error.clone(),
            signal: outcome.signal.clone(),
            complaint: complaint.map(|message| {
                Diagnostic {
                    file: None,
                    line: None,
                    message,
                }
                .gist()
            }),
            of_values: outcome
                .mismatch
                .as_ref()
                .map(|it| matches!(it, Mismatch::Values { .. })),
        }
    }
}

/// The line that a driver prints wrongly. Other lines may go, but this one stays as the case expected it.
pub struct Misprint {
    missing: String,
    stray: Option<String>,
}

fn has_line(text: &str, line: &str) -> bool {
    text.split_inclusive('\n').any(|own| own == line)
}

impl Misprint {
    pub fn of(outcome: &Outcome) -> Option<Self> {
        let Some(Mismatch::Stdout { expected, actual }) = &outcome.mismatch else {
            return None;
        };
        let only_in = |text: &str, other: &str| {
            text.split_inclusive('\n')
                .find(|line| !has_line(other, line))
                .map(String::from)
        };
        Some(Self {
            missing: only_in(expected, actual)?,
            stray: only_in(actual, expected),
        })
    }

    pub fn is_right_in(&self, output: &str) -> bool {
        has_line(output, &self.missing)
    }

    pub fn is_wrong_in(&self, output: &str) -> bool {
        !self.is_right_in(output)
            && self
                .stray
                .as_ref()
                .is_none_or(|stray| has_line(output, stray))
    }
}
