//! What it means to fail "in the same way".

use std::mem::{self, Discriminant};

use crate::{
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{Mismatch, Outcome, Phase, Status, plan::LogMismatch},
};

#[derive(Debug, PartialEq)]
pub struct Symptom {
    status: Status,
    /// A pass has none, since the phase that it ends in changes as steps go.
    phase: Option<Phase>,
    error: Option<String>,
    signal: Option<String>,
    /// The compiler's first error is kept without its numbers, which change as the source shrinks.
    compiler_error: Option<String>,
    /// This tells wrong values from wrong output.
    mismatch_kind: Option<Discriminant<Mismatch>>,
    /// This names the text that the build log wrongly has or lacks.
    log_mismatch: Option<String>,
}

impl Symptom {
    pub fn of(outcome: &Outcome) -> Self {
        Self {
            status: outcome.status,
            phase: match outcome.status {
                Status::Pass => None,
                _ => outcome.phase,
            },
            error: outcome.error.clone(),
            signal: outcome.signal.clone(),
            compiler_error: compiler_error(outcome),
            mismatch_kind: outcome.mismatch.as_ref().map(mem::discriminant),
            log_mismatch: log_mismatch(outcome),
        }
    }
}

/// Returns whether a launch has died of a bad address.
pub fn is_stray_access(outcome: &Outcome) -> bool {
    let is_in_launch = matches!(outcome.phase, Some(Phase::Launch | Phase::Read));
    is_in_launch && matches!(outcome.signal.as_deref(), Some("SIGSEGV" | "SIGBUS"))
}

pub fn has_wrong_values(outcome: &Outcome) -> bool {
    matches!(outcome.mismatch, Some(Mismatch::Values { .. }))
}

fn log_mismatch(outcome: &Outcome) -> Option<String> {
    LogMismatch::find_in(outcome.message.as_ref()?).map(String::from)
}

/// An error in the log counts only if an OpenCL call has failed too.
fn compiler_error(outcome: &Outcome) -> Option<String> {
    outcome.error.as_ref()?;
    let first_error = Diagnostic {
        file: None,
        line: None,
        message: diagnostic::first_error(outcome)?,
    };
    Some(first_error.normalized_message())
}

/// The line that a driver prints wrongly. Other lines may go, but this one stays as the case expected it.
pub struct WrongLine {
    expected: String,
    /// The driver may also print nothing in its place.
    actual: Option<String>,
}

impl WrongLine {
    pub fn of(outcome: &Outcome) -> Option<Self> {
        let Some(Mismatch::Stdout { expected, actual }) = &outcome.mismatch else {
            return None;
        };
        Some(Self {
            expected: first_line_not_in(expected, actual)?,
            actual: first_line_not_in(actual, expected),
        })
    }

    pub fn is_right_in(&self, output: &str) -> bool {
        has_line(output, &self.expected)
    }

    /// Whether the output is wrong in the same way as at first.
    pub fn is_wrong_in(&self, output: &str) -> bool {
        if self.is_right_in(output) {
            return false;
        }
        match &self.actual {
            Some(actual) => has_line(output, actual),
            None => true,
        }
    }
}

fn has_line(text: &str, wanted_line: &str) -> bool {
    text.split_inclusive('\n').any(|line| line == wanted_line)
}

fn first_line_not_in(text: &str, other_text: &str) -> Option<String> {
    text.split_inclusive('\n')
        .find(|line| !has_line(other_text, line))
        .map(String::from)
}
