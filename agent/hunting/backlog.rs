//! Holds the kernels that have gone wrong, and picks the one most likely to show something new.
//!
//! Where a driver has a common fault, kernels go wrong far faster than they can be reduced.

use itertools::Itertools;

use super::{
    causes::{Cause, Symptom},
    writing::SolvedKernel,
};

const MAX_SUSPECTS: usize = 200;

pub struct Suspect {
    pub seed: u64,
    pub solved: SolvedKernel,
    pub cause: Cause,
}

#[derive(Default)]
pub struct Backlog {
    suspects: Vec<Suspect>,
    /// These are the causes of the findings so far.
    found: Vec<Cause>,
    /// The suspects that have been taken had these causes, before they were reduced.
    taken: Vec<Cause>,
    /// The suspects of these seeds were dropped before their causes were known.
    abandoned: Vec<u64>,
}

/// A lower rank is reduced first. Its fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    may_be_explained: bool,
    /// This many suspects just like it have been taken.
    alike_count: usize,
    /// Each step of reducing a hang takes seconds.
    is_hang: bool,
    line_count: usize,
}

impl Backlog {
    /// Returns whether the suspect is more than a plain repeat of a finding.
    pub fn add(&mut self, suspect: Suspect) -> bool {
        if self.is_repeat(&suspect.cause) {
            return false;
        }
        self.suspects.push(suspect);
        if self.suspects.len() > MAX_SUSPECTS {
            let positions = 0..self.suspects.len();
            let last = positions.max_by_key(|position| self.rank(&self.suspects[*position]));
            let dropped = self.suspects.remove(last.expect("there are suspects"));
            self.abandon(dropped.seed);
        }
        true
    }

    /// Takes the best suspect. One that is likely to be a repeat is taken only `with_time_to_spare`.
    pub fn take(&mut self, with_time_to_spare: bool) -> Option<Suspect> {
        let ranks = self.suspects.iter().map(|suspect| self.rank(suspect));
        let (rank, position) = ranks.zip(0..).min()?;
        if (rank.may_be_explained || rank.alike_count > 0) && !with_time_to_spare {
            return None;
        }
        let suspect = self.suspects.remove(position);
        self.taken.push(suspect.cause.clone());
        Some(suspect)
    }

    pub fn abandon(&mut self, seed: u64) {
        self.abandoned.push(seed);
    }

    /// Returns the seeds of the wrong kernels whose causes are not known, the most promising first.
    pub fn unexamined_seeds(&self) -> Vec<u64> {
        let waiting = self
            .suspects
            .iter()
            .sorted_by_cached_key(|suspect| self.rank(suspect));
        let seeds = waiting.map(|suspect| suspect.seed);
        seeds.chain(self.abandoned.iter().copied()).collect()
    }

    pub fn is_repeat(&self, cause: &Cause) -> bool {
        self.found.iter().any(|found| found.is_same_as(cause))
    }

    pub fn has_finding_with(&self, symptom: &Symptom) -> bool {
        self.found.iter().any(|found| found.symptom == *symptom)
    }

    pub fn may_explain(&self, cause: &Cause) -> bool {
        self.is_repeat(cause) || self.found.iter().any(|found| found.could_explain(cause))
    }

    /// Returns whether the cause is new.
    pub fn add_finding(&mut self, cause: &Cause) -> bool {
        if self.is_repeat(cause) {
            return false;
        }
        self.suspects
            .retain(|suspect| !cause.is_same_as(&suspect.cause));
        self.found.push(cause.clone());
        true
    }

    fn rank(&self, suspect: &Suspect) -> Rank {
        let cause = &suspect.cause;
        Rank {
            may_be_explained: self.may_explain(cause),
            alike_count: self
                .taken
                .iter()
                .filter(|taken| taken.is_same_as(cause))
                .count(),
            is_hang: cause.symptom == Symptom::Hang,
            line_count: suspect.solved.line_count(),
        }
    }
}
