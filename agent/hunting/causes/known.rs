//! Finds the cases of the corpus that may have the cause of a finding.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{
    cause::Cause,
    constructs::{Construct, constructs_of},
    symptom::Symptom,
};
use crate::{agent::running::lockup_policy, model::Case, opencl_c::lexer, text::pattern};

/// Each candidate has to be run, so only the nearest are.
const MAX_CANDIDATES: usize = 10;
/// Only a case with a short timeout of its own is known to hang a driver.
const MAX_SECONDS_OF_A_HANG: f64 = 10.0;

pub struct KnownCases {
    cases: Vec<KnownCase>,
}

struct KnownCase {
    case: Case,
    constructs: BTreeSet<Construct>,
}

impl KnownCases {
    pub fn new(mut cases: Vec<Case>) -> Self {
        cases.retain(|case| case.plan.has_steps_to_run() && !lockup_policy::has_risky_tag(case));
        cases.retain(|case| !has_what_no_generated_kernel_has(case));
        let with_constructs = |case: Case| KnownCase {
            constructs: constructs_of(&case.plan),
            case,
        };
        Self {
            cases: cases.into_iter().map(with_constructs).collect(),
        }
    }

    /// Returns the cases that are built like the cause's kernel, the nearest first.
    pub(in crate::agent::hunting) fn candidates(&self, cause: &Cause) -> Vec<&Case> {
        let may_hang = |case: &Case| case.plan.timeout_seconds() <= MAX_SECONDS_OF_A_HANG;
        self.cases
            .iter()
            .filter(|known| cause.symptom != Symptom::Hang || may_hang(&known.case))
            .filter_map(|known| Some((cause.distance_to(&known.constructs)?, &known.case)))
            .sorted_by_key(|(distance, _)| *distance)
            .map(|(_, case)| case)
            .take(MAX_CANDIDATES)
            .collect()
    }
}

/// Such a case most likely fails for that.
fn has_what_no_generated_kernel_has(case: &Case) -> bool {
    let feature = pattern!(bytes r"\b(?:image\dd\w*_t|sub_group_\w+|half\d*)\b");
    let mut tokens = case.plan.build.texts().flat_map(|text| lexer::tokens(text));
    tokens.any(|token| token.is_word() && feature.is_match(token.text))
}
