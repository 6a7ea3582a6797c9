//! Reasons to think that a failure is the case's own doing.

use std::fmt;

use crate::{
    analysis::History,
    model::{
        Case, Difference, Mismatch, Outcome,
        plan::{Step, Tolerance},
    },
};

/// Wide enough for `half` and the `native_` functions.
const ROUNDING: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BlameCaveat {
    /// The failure was recorded by a release that did not validate cases.
    InvalidCase,
    /// A later run on the same stack found that the device lacks something.
    SkippedSince,
    Rounding,
    NeverPassed,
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
        })
    }
}

impl BlameCaveat {
    /// `vetted`: the case is a built-in one, which reference drivers have passed.
    pub fn of(history: &History, case: &Case, outcome: &Outcome, vetted: bool) -> Option<Self> {
        if may_be_rounding(case, outcome) {
            return Some(Self::Rounding);
        }
        let mut cells = history
            .columns()
            .filter_map(|(_, it)| it.cell_of(case.id(), case.revision()));
        (!vetted && !cells.any(|cell| cell.passes > 0)).then_some(Self::NeverPassed)
    }
}

/// Whether floats are only a little off, where the case has not said how exact they must be.
pub fn may_be_rounding(case: &Case, outcome: &Outcome) -> bool {
    let Some(Mismatch::Values { subject, first, .. }) = &outcome.mismatch else {
        return false;
    };
    let is_exact = |step: &Step| {
        matches!(step, Step::Check { subject: checked, expected, .. }
            if checked == subject && expected.tolerance == Tolerance::Exact)
    };
    // A float is always shown with a point or an exponent.
    let float = |text: &str| {
        text.parse::<f64>()
            .ok()
            .filter(|_| text.contains(['.', 'e']))
    };
    let is_close = |it: &Difference| {
        let pair = float(&it.expected).zip(float(&it.actual));
        pair.is_some_and(|(expected, actual)| {
            (expected - actual).abs() <= ROUNDING * expected.abs()
        })
    };
    case.info().spec.is_empty()
        && case.plan.steps.iter().any(is_exact)
        && !first.is_empty()
        && first.iter().all(is_close)
}
