//! Tries the candidates of each pass, and keeps the first that still fails.

use std::{collections::HashSet, time::Instant};

use itertools::Itertools;

use super::{expressions, launch, statements, variables};
use crate::{
    agent::{
        hunting::{
            causes::{Cause, Symptom},
            kernel::Kernel,
            tester::Tester,
            writing::SolvedKernel,
        },
        interrupt::{self, Interrupted},
    },
    model::{Revision, Status},
};

/// A pass returns the candidates for one site of the kernel, or `None` past the last site.
type Pass = fn(&SolvedKernel, usize) -> Option<Vec<Kernel>>;

const PASSES: [Pass; 9] = [
    statements::keep_one_output,
    statements::simplify,
    statements::remove,
    launch::simplify,
    expressions::check_a_part,
    expressions::simplify,
    variables::inline,
    variables::retype,
    variables::simplify,
];

/// Only the first candidate of a build that fails is of use. So builds grow while none does.
const MIN_CANDIDATES_PER_BUILD: usize = 3;
const MAX_CANDIDATES_PER_BUILD: usize = 12;

/// A reduction can be stopped at any time, and then holds the smallest kernel so far.
pub struct Reduction {
    pub seed: u64,
    pub symptom: Symptom,
    /// The kernel is listed as it was after each pass that changed it. The last is the smallest.
    pub stages: Vec<SolvedKernel>,
    tried: HashSet<Revision>,
    candidates_per_build: usize,
    /// The driver has given no verdict on some candidate.
    has_gaps: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReductionEnd {
    Complete,
    /// The kernel has come down to the cause of an earlier finding.
    Repeat,
    /// The time was up, or the driver gave no verdict.
    CutShort,
}

struct Candidate {
    site: usize,
    solved: SolvedKernel,
}

impl Reduction {
    pub fn new(seed: u64, solved: SolvedKernel, symptom: Symptom) -> Self {
        Self {
            seed,
            symptom,
            tried: HashSet::from([solved.plan.revision()]),
            stages: vec![solved],
            candidates_per_build: MIN_CANDIDATES_PER_BUILD,
            has_gaps: false,
        }
    }

    pub fn smallest(&self) -> &SolvedKernel {
        self.stages.last().expect("there is always the first stage")
    }

    pub fn cause(&self) -> Cause {
        Cause::new(&self.smallest().plan, self.symptom.clone())
    }

    pub fn run(
        &mut self,
        tester: &mut Tester,
        deadline: Instant,
        is_repeat: impl Fn(&Cause) -> bool,
    ) -> Result<ReductionEnd, Interrupted> {
        let mut idle_passes = 0;
        for pass in PASSES.into_iter().cycle() {
            let mut has_changed = false;
            let mut site = 0;
            while let Some(candidates) = self.next_candidates(pass, site) {
                interrupt::check()?;
                if Instant::now() >= deadline {
                    return Ok(ReductionEnd::CutShort);
                }
                let Some(accepted) = self.first_failing(tester, candidates, &mut site)? else {
                    continue;
                };

                if has_changed {
                    self.stages.pop();
                }
                self.stages.push(accepted);
                has_changed = true;
                if is_repeat(&self.cause()) {
                    return Ok(ReductionEnd::Repeat);
                }
            }

            idle_passes = if has_changed { 0 } else { idle_passes + 1 };
            if idle_passes == PASSES.len() {
                break;
            }
        }
        Ok(if self.has_gaps {
            ReductionEnd::CutShort
        } else {
            ReductionEnd::Complete
        })
    }

    /// Returns valid and untried candidates for one build, from this site on, if there are any.
    fn next_candidates(&self, pass: Pass, first_site: usize) -> Option<Vec<Candidate>> {
        let current = self.smallest();
        let sites = (first_site..).map_while(|site| Some((site, pass(current, site)?)));
        let edits =
            sites.flat_map(|(site, kernels)| kernels.into_iter().map(move |kernel| (site, kernel)));
        let mut valid = edits
            .filter(|(_, kernel)| *kernel != current.kernel)
            .filter_map(|(site, kernel)| {
                Some(Candidate {
                    site,
                    solved: SolvedKernel::new(kernel).ok()?,
                })
            })
            .filter(|candidate| candidate.solved.plan.has_expectations())
            .filter(|candidate| !self.tried.contains(&candidate.solved.plan.revision()));

        let mut candidates = vec![valid.next()?];
        let first = candidates[0].solved.clone();
        let sharing = valid.take_while(|other| other.solved.can_share_build_with(&first));
        candidates.extend(sharing.take(self.candidates_per_build - 1));
        Some(candidates)
    }

    /// Runs the first candidates, and moves `site` to that of the last one that has had its verdict.
    fn first_failing(
        &mut self,
        tester: &mut Tester,
        candidates: Vec<Candidate>,
        site: &mut usize,
    ) -> Result<Option<SolvedKernel>, Interrupted> {
        let kernels = candidates
            .iter()
            .map(|candidate| &candidate.solved)
            .collect_vec();
        let outcomes = tester.try_some(&kernels)?;
        for (candidate, outcome) in candidates.into_iter().zip(outcomes) {
            *site = candidate.site;
            self.has_gaps |= outcome.status == Status::Blocked;
            self.tried.insert(candidate.solved.plan.revision());
            if Symptom::of(&outcome).as_ref() == Some(&self.symptom) {
                self.candidates_per_build = MIN_CANDIDATES_PER_BUILD;
                return Ok(Some(candidate.solved));
            }
        }
        self.candidates_per_build = MAX_CANDIDATES_PER_BUILD.min(2 * self.candidates_per_build);
        Ok(None)
    }
}
