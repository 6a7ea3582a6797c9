//! One thread of a hunt, which by turns tries new kernels and reduces those that went wrong.

use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::{
    backlog::Suspect,
    causes::{Cause, Symptom},
    generator::generate,
    reducing::{Reduction, ReductionEnd},
    state::{HuntListener, HuntRequest, SharedState},
    tester::Tester,
    verification::Verifier,
    writing::SolvedKernel,
};
use crate::{
    agent::interrupt,
    model::{Outcome, Status},
};

const KERNELS_PER_ROUND: usize = 40;
const MAX_KERNELS_PER_BUILD: usize = 18;
/// Likely repeats are reduced only while reducing has taken less than this many times the search.
const MAX_REDUCING_PER_SEARCHING: u32 = 2;
const MAX_REDUCTION_TIME: Duration = Duration::from_secs(120);
/// The constructs of a longer kernel say little about its cause.
const MAX_LINES_OF_A_SMALL_KERNEL: usize = 15;
/// A lane ends once this many builds in a row have had no verdict.
const MAX_BLOCKED_BUILDS: usize = 5;

pub struct Lane<'a> {
    pub request: &'a HuntRequest<'a>,
    pub state: &'a SharedState,
    pub listener: &'a dyn HuntListener,
    pub tester: Tester<'a>,
    /// This reduction has been started, and has not ended.
    pub reduction: Option<Reduction>,
    pub blocked_builds: usize,
}

struct Seeded {
    seed: u64,
    solved: SolvedKernel,
}

impl Lane<'_> {
    /// Works until `end`, or until there are neither seeds nor suspects left.
    pub fn run(&mut self, end: Instant) -> Result<()> {
        let mut has_seeds = true;
        while Instant::now() < end && self.blocked_builds < MAX_BLOCKED_BUILDS {
            let started = Instant::now();
            let has_time_to_spare = !has_seeds || self.may_reduce_repeats();
            let suspect = self.state.backlog.lock().take(has_time_to_spare);
            if let Some(suspect) = suspect {
                self.reduce(suspect, end)?;
                self.state.time_spent.lock().reducing += started.elapsed();
            } else if has_seeds {
                has_seeds = self.search(end)?;
                self.state.time_spent.lock().searching += started.elapsed();
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Makes a finding of the reduction that was cut short, unless it is likely to be a repeat.
    pub fn keep_unfinished(&mut self) -> Result<()> {
        let Some(reduction) = self.reduction.take() else {
            return Ok(());
        };
        let is_likely_repeat = {
            let backlog = self.state.backlog.lock();
            if reduction.smallest().line_count() <= MAX_LINES_OF_A_SMALL_KERNEL {
                backlog.may_explain(&reduction.cause())
            } else {
                backlog.has_finding_with(&reduction.symptom)
            }
        };
        if is_likely_repeat {
            self.state.backlog.lock().abandon(reduction.seed);
            return Ok(());
        }
        self.verify(reduction, ReductionEnd::CutShort)
    }

    fn may_reduce_repeats(&self) -> bool {
        let spent = self.state.time_spent.lock();
        spent.reducing < MAX_REDUCING_PER_SEARCHING * spent.searching
    }

    /// Tries one round of kernels. Returns whether there were any.
    fn search(&mut self, end: Instant) -> Result<bool> {
        let seeds = self.state.seeds.lock().take(KERNELS_PER_ROUND);
        let mut waiting = seeds
            .iter()
            .map(|&seed| Seeded {
                seed,
                solved: generate(seed),
            })
            .collect_vec();
        self.tester.cut_off_at(end);

        while !waiting.is_empty()
            && Instant::now() < end
            && self.blocked_builds < MAX_BLOCKED_BUILDS
        {
            interrupt::check()?;
            let mut batch = take_batch(&mut waiting);
            let outcomes = self
                .tester
                .try_some(&batch.iter().map(|kernel| &kernel.solved).collect_vec())?;
            waiting.extend(batch.split_off(outcomes.len()));
            if Instant::now() < end {
                for (kernel, outcome) in batch.into_iter().zip(outcomes) {
                    self.count(kernel, outcome)?;
                }
            }
            self.listener.progress(&self.state.tally.lock());
        }
        Ok(!seeds.is_empty())
    }

    fn count(&mut self, Seeded { seed, solved }: Seeded, outcome: Outcome) -> Result<()> {
        let mut tally = self.state.tally.lock();
        match outcome.status {
            Status::Skip => tally.skipped += 1,
            Status::Blocked => {
                self.blocked_builds += 1;
                if self.blocked_builds == MAX_BLOCKED_BUILDS {
                    tally.obstacle = outcome.message;
                }
                return Ok(());
            }
            _ => tally.tried += 1,
        }
        self.blocked_builds = 0;
        let symptom = Symptom::of(&outcome);
        tally.wrong += usize::from(symptom.is_some());
        drop(tally);

        let is_promising = match symptom {
            None => false,
            Some(symptom) if self.request.reduces => {
                let cause = Cause::new(&solved.plan, symptom);
                self.state.backlog.lock().add(Suspect {
                    seed,
                    solved,
                    cause,
                })
            }
            Some(_) => {
                self.listener.went_wrong(seed, &solved.plan)?;
                true
            }
        };
        self.state.seeds.lock().note_result(seed, is_promising);
        Ok(())
    }

    fn reduce(&mut self, suspect: Suspect, end: Instant) -> Result<()> {
        let Suspect {
            seed,
            solved,
            cause,
        } = suspect;
        let is_risky = cause.symptom == Symptom::Hang
            && self.request.device.is_gpu()
            && !self.request.allows_lockups;
        if is_risky {
            return self.verify(
                Reduction::new(seed, solved, cause.symptom),
                ReductionEnd::CutShort,
            );
        }

        // Another kernel of its build may have damaged its memory, or taken its time.
        self.tester.cut_off_at(end);
        let abandon = |_: &_| self.state.backlog.lock().abandon(seed);
        let alone = self
            .tester
            .try_some(&[&solved])
            .inspect_err(abandon)?
            .remove(0);
        let symptom = match Symptom::of(&alone) {
            Some(symptom) => symptom,
            None if Instant::now() >= end => cause.symptom,
            None => {
                self.state.tally.lock().unconfirmed += 1;
                return Ok(());
            }
        };

        let deadline = end.min(Instant::now() + MAX_REDUCTION_TIME);
        let is_repeat = |cause: &Cause| self.state.backlog.lock().is_repeat(cause);
        let reduction = self.reduction.insert(Reduction::new(seed, solved, symptom));
        let reduction_end = reduction.run(&mut self.tester, deadline, is_repeat)?;
        if reduction_end == ReductionEnd::CutShort {
            return self.keep_unfinished_if_in_time(end);
        }
        let reduction = self
            .reduction
            .take()
            .expect("the reduction was stored above");
        match reduction_end {
            ReductionEnd::Repeat => Ok(()),
            _ => self.verify(reduction, reduction_end),
        }
    }

    /// At the end of the hunt, other lanes may yet explain it. So it then waits for them.
    fn keep_unfinished_if_in_time(&mut self, end: Instant) -> Result<()> {
        if Instant::now() < end {
            self.keep_unfinished()
        } else {
            Ok(())
        }
    }

    fn verify(&mut self, reduction: Reduction, reduction_end: ReductionEnd) -> Result<()> {
        self.tester.cut_off_at(self.request.deadline);
        let mut verifier = Verifier {
            request: self.request,
            state: self.state,
            tester: &mut self.tester,
        };
        let verified = verifier.verify(&reduction, reduction_end == ReductionEnd::Complete);
        let finding = match verified {
            Ok(Some(finding)) => finding,
            Ok(None) => return Ok(()),
            Err(interrupted) => {
                self.reduction = Some(reduction);
                return Err(interrupted.into());
            }
        };
        if !self.state.backlog.lock().add_finding(&finding.cause) {
            return Ok(());
        }

        self.listener.found(&finding)?;
        let mut tally = self.state.tally.lock();
        if finding.doubt.is_none() {
            tally.findings += 1;
            tally.known += usize::from(finding.known_case.is_some());
        }
        self.listener.progress(&tally);
        Ok(())
    }
}

/// Takes the first kernel, and those that can share its build.
fn take_batch(waiting: &mut Vec<Seeded>) -> Vec<Seeded> {
    let first = waiting.remove(0);
    let sharing = waiting.extract_if(.., |other| other.solved.can_share_build_with(&first.solved));
    let mut batch = sharing.take(MAX_KERNELS_PER_BUILD - 1).collect_vec();
    batch.insert(0, first);
    batch
}
