//! Finds reasons to think that the case is to blame for a failure, and not the driver.

use std::fmt;

use crate::{
    analysis::History,
    model::{
        Case, Difference, Mismatch, Outcome,
        plan::{Step, Tolerance},
    },
};

/// A float that is off by at most this share may only be rounded differently. The share is wide
/// enough for `half` and the `native_` functions.
const MAX_ROUNDING_ERROR: f64 = 1e-3;

/// A reason not to report a failure to the vendor as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BlameCaveat {
    /// The case is invalid, and the release that recorded the failure did not validate cases.
    InvalidCase,
    /// A later run on the same stack found that the device lacks something.
    SkippedSince,
    /// The wrong values may only be rounded differently.
    Rounding,
    /// No driver has passed this revision of the case.
    NeverPassed,
    /// The same holds for an application, which `check` does not take.
    ApplicationNeverPassed,
}

impl fmt::Display for BlameCaveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::InvalidCase => {
                "the case asks for what a driver has to refuse; `clmatrix check` names the mistake"
            }
            Self::SkippedSince => {
                "a later run skipped the case on this stack, since the device lacks what it needs"
            }
            Self::Rounding => {
                "the wrong values are close to the expected ones, and drivers may round differently; \
                 give the case an `ulp` or a `tolerance`, or a `spec` that demands exact results"
            }
            Self::NeverPassed => {
                "no driver has been seen to pass this case, so the mistake may be in it; \
                 `clmatrix check` looks for one"
            }
            Self::ApplicationNeverPassed => {
                "no driver has been seen to pass this application, so the mistake may be in it; \
                 run it on another driver"
            }
        })
    }
}

impl BlameCaveat {
    /// Returns the caveat that applies to a failure, if one does. A built-in case needs no pass in
    /// the history, since reference drivers have passed it.
    pub fn of(history: &History, case: &Case, outcome: &Outcome, is_builtin: bool) -> Option<Self> {
        if may_be_rounding(case, outcome) {
            Some(Self::Rounding)
        } else if !is_builtin && !has_ever_passed(history, case) {
            match case.plan.application {
                Some(_) => Some(Self::ApplicationNeverPassed),
                None => Some(Self::NeverPassed),
            }
        } else {
            None
        }
    }
}

fn has_ever_passed(history: &History, case: &Case) -> bool {
    history
        .columns()
        .filter_map(|column| column.cell_of_revision(case.id(), case.revision()))
        .any(|cell| cell.passes > 0)
}

/// Returns whether the wrong values are floats that are only a little off, in a case that has not
/// said how exact they must be.
pub fn may_be_rounding(case: &Case, outcome: &Outcome) -> bool {
    let Some(Mismatch::Values {
        subject,
        first: differences,
        ..
    }) = &outcome.mismatch
    else {
        return false;
    };

    let cites_specification = !case.info().spec.is_empty();
    !cites_specification
        && is_checked_without_tolerance(case, subject)
        && !differences.is_empty()
        && differences.iter().all(is_close_float)
}

fn is_checked_without_tolerance(case: &Case, wrong_subject: &str) -> bool {
    case.plan.steps.iter().any(|step| match step {
        Step::Check {
            subject, expected, ..
        } => subject == wrong_subject && expected.tolerance == Tolerance::Exact,
        _ => false,
    })
}

fn is_close_float(difference: &Difference) -> bool {
    let Some(expected) = parse_float(&difference.expected) else {
        return false;
    };
    let Some(actual) = parse_float(&difference.actual) else {
        return false;
    };
    (expected - actual).abs() <= MAX_ROUNDING_ERROR * expected.abs()
}

/// Reads a value that is shown as a float. Unlike an integer, it has a point or an exponent.
fn parse_float(text: &str) -> Option<f64> {
    if !text.contains(['.', 'e']) {
        return None;
    }
    text.parse().ok()
}
