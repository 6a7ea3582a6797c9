//! Goes through the passes, keeps each candidate that still shows the fault, and confirms the last.

use std::time::{Duration, Instant};

use anyhow::Result;
use strum::VariantArray;

use super::{
    baseline::{self, Baseline},
    cleanup::{self, Cleanup},
    cvise::Cvise,
    drivers::Drivers,
    oracle::{Accepted, Oracle, Watch},
    passes::Pass,
    presentation::present,
    search::{Rejections, Search},
    sources::{MAIN_SOURCE, count_source_lines, with_edited_source},
    unchecked::Unchecked,
};
use crate::{
    model::{Plan, plan::BuildMethod},
    opencl_c::lexer,
};

/// C-Vise takes minutes and garbles names and layout, which pays only while this many lines are left.
const MIN_LINES_FOR_CVISE: usize = 10;
/// This many Plans are kept, to fall back on if the smallest does not hold in fresh workers.
const MAX_MILESTONES: usize = 8;
/// Of this many accepted candidates, the first is tried in fresh workers.
const CHECKPOINT_INTERVAL: usize = 10;
/// The confirmation gets this long beyond twice what the original took, and may end this late.
const CONFIRMATION_SLACK: Duration = Duration::from_secs(2);

/// Is told of each try, and of each Plan that is smaller than the last.
pub trait ReduceListener {
    fn tried(&mut self, stage: &str);
    fn improved(&mut self, plan: &Plan) -> Result<()>;
}

/// A Plan that could be the result, and how closely Oclgrind has watched it.
#[derive(Clone, PartialEq)]
struct Milestone {
    plan: Plan,
    watch: Option<Watch>,
}

/// The state of the search when its smallest Plan last held in fresh workers.
struct Checkpoint {
    smallest: Plan,
    milestones: Vec<Milestone>,
}

/// Whether candidates go through the cleanups that the smallest Plan has survived.
#[derive(Clone, Copy)]
enum Leftovers {
    Cleared,
    Kept,
}

pub struct Reducer<'a, 'drivers, Listener> {
    oracle: Oracle,
    /// Each lane tests one candidate at a time.
    lanes: Vec<Drivers<'drivers>>,
    listener: &'a mut Listener,
    deadline: Instant,
    /// The search ends here, which leaves time for the confirmation.
    search_deadline: Instant,
    is_oclgrind_too_slow: bool,
    /// The source had this many bytes when Oclgrind's checks were last tried out.
    examined_size: usize,
    smallest: Plan,
    /// The first is the original, and the last is the smallest as it is presented.
    milestones: Vec<Milestone>,
    rejections: Rejections,
    checkpoint: Checkpoint,
    accepted_count: usize,
}

impl<'a, 'drivers, Listener: ReduceListener> Reducer<'a, 'drivers, Listener> {
    pub fn new(
        baseline: Baseline,
        mut lanes: Vec<Drivers<'drivers>>,
        original: Plan,
        listener: &'a mut Listener,
        deadline: Instant,
    ) -> Self {
        let time_left = deadline.saturating_duration_since(Instant::now());
        let reserve = (2 * baseline.fresh_run_time + CONFIRMATION_SLACK).min(time_left / 3);
        let search_deadline = deadline - reserve;
        for drivers in &mut lanes {
            drivers.cut_off_at(search_deadline);
        }
        let milestones = vec![Milestone {
            plan: original.clone(),
            watch: baseline.oracle.watch,
        }];
        Self {
            lanes,
            listener,
            deadline,
            search_deadline,
            is_oclgrind_too_slow: baseline.is_oclgrind_too_slow,
            examined_size: source_size(&original),
            checkpoint: Checkpoint {
                smallest: original.clone(),
                milestones: milestones.clone(),
            },
            milestones,
            accepted_count: 0,
            oracle: baseline.oracle,
            smallest: original,
            rejections: Rejections::default(),
        }
    }

    /// Ends when nothing more can go, or with `OutOfTime` or an interruption.
    pub fn shrink(&mut self, may_use_cvise: bool) -> Result<()> {
        if self.is_oclgrind_too_slow {
            self.shrink_to_what_oclgrind_can_run()?;
        }
        self.shrink_with_own_passes()?;
        if may_use_cvise && self.is_worth_cvise() {
            self.shrink_with_cvise()?;
            self.shrink_with_own_passes()?;
        }

        if !self.oracle.needs_fresh_workers && !self.is_at_checkpoint() {
            self.make_checkpoint_or_go_back()?;
            if self.oracle.needs_fresh_workers {
                self.shrink_with_own_passes()?;
            }
        }
        Ok(())
    }

    /// Gives the listener the smallest Plan that also shows the fault in fresh workers.
    pub fn confirm(&mut self) -> Result<Vec<Unchecked>> {
        let cutoff = self.deadline + CONFIRMATION_SLACK;
        self.lanes.truncate(1);
        self.lanes[0].cut_off_at(cutoff);

        // The baseline has run the original in fresh workers.
        while let [_, .., last] = self.milestones.as_slice()
            && !self.is_at_checkpoint()
        {
            self.oracle.watch = last.watch;
            let drivers = &mut self.lanes[0];
            if self.oracle.holds_in_fresh_workers(drivers, &last.plan)? {
                break;
            }
            if Instant::now() >= cutoff {
                return Ok(self.unchecked_without_confirmation());
            }
            self.milestones.pop();
            self.listener
                .improved(&self.milestones[self.milestones.len() - 1].plan)?;
        }
        Ok(self.unchecked())
    }

    pub fn unchecked_without_confirmation(&self) -> Vec<Unchecked> {
        let mut unchecked = self.unchecked();
        if self.milestones.len() > 1 {
            unchecked.push(Unchecked::FreshProcesses);
        }
        unchecked
    }

    fn is_at_checkpoint(&self) -> bool {
        self.milestones.last() == self.checkpoint.milestones.last()
    }

    fn unchecked(&self) -> Vec<Unchecked> {
        let result = &self.milestones[self.milestones.len() - 1];
        Unchecked::by_oclgrind(&result.plan, result.watch)
    }

    /// Repeats all passes until none of them finds a smaller Plan.
    fn shrink_with_own_passes(&mut self) -> Result<()> {
        loop {
            let mut has_shrunk = false;
            for &pass in Pass::VARIANTS {
                has_shrunk |= self.run_pass(pass, Leftovers::Cleared)?;
                if 2 * source_size(&self.smallest) <= self.examined_size {
                    self.try_closer_watch()?;
                }
            }
            if has_shrunk {
                self.try_closer_watch()?;
            // The fault may need something that a cut leaves unused.
            } else if !self.run_pass(Pass::Statements, Leftovers::Kept)? {
                return Ok(());
            }
        }
    }

    /// Tries each change of the pass once. Returns whether any has held.
    fn run_pass(&mut self, pass: Pass, leftovers: Leftovers) -> Result<bool> {
        self.rejections.changes.clear();
        let mut has_shrunk = false;
        while let Some(accepted) = self.search(pass, leftovers)? {
            self.accept(accepted)?;
            has_shrunk = true;
        }
        Ok(has_shrunk)
    }

    fn search(&mut self, pass: Pass, leftovers: Leftovers) -> Result<Option<Accepted>> {
        let changes = pass.changes(&self.smallest, &self.oracle, self.lanes[0].bad.device);
        let cleanups = match leftovers {
            Leftovers::Cleared if pass > Pass::Cleanup => Cleanup::done_in(&self.smallest),
            Leftovers::Cleared | Leftovers::Kept => Vec::new(),
        };
        let search = Search {
            oracle: &self.oracle,
            changes: &changes.list,
            smallest: &self.smallest,
            finish_candidate: &|candidate| cleanup::clean(candidate, &cleanups),
            deadline: self.search_deadline,
        };
        search.run(&mut self.lanes, &mut self.rejections, || {
            self.listener.tried(pass.into())
        })
    }

    fn accept(&mut self, accepted: Accepted) -> Result<()> {
        let plan = present(&accepted);
        self.listener.improved(&plan)?;
        if self.milestones.len() == MAX_MILESTONES {
            // Every other one goes, so the older ones lie further and further apart.
            self.milestones = self.milestones.drain(..).step_by(2).collect();
        }
        self.milestones.push(Milestone {
            plan,
            watch: self.oracle.watch,
        });
        self.oracle.seconds = accepted.seconds;
        self.smallest = accepted.plan;

        let is_checkpoint_due = self.accepted_count.is_multiple_of(CHECKPOINT_INTERVAL);
        self.accepted_count += 1;
        if is_checkpoint_due && !self.oracle.needs_fresh_workers {
            self.make_checkpoint_or_go_back()?;
        }
        Ok(())
    }

    /// Miscompiled code may read what an earlier candidate has left in a worker. The search would
    /// then follow a fault that no user can repeat, so from there on each candidate gets a fresh one.
    fn make_checkpoint_or_go_back(&mut self) -> Result<()> {
        let plan = &self.milestones[self.milestones.len() - 1].plan;
        if self
            .oracle
            .holds_in_fresh_workers(&mut self.lanes[0], plan)?
        {
            self.checkpoint = Checkpoint {
                smallest: self.smallest.clone(),
                milestones: self.milestones.clone(),
            };
        } else if Instant::now() < self.search_deadline {
            self.oracle.needs_fresh_workers = true;
            self.smallest = self.checkpoint.smallest.clone();
            self.milestones = self.checkpoint.milestones.clone();
            let last = &self.milestones[self.milestones.len() - 1];
            self.oracle.watch = last.watch;
            self.listener.improved(&last.plan)?;
        }
        Ok(())
    }

    /// A launch that is too long for Oclgrind may not be so with fewer work-groups.
    fn shrink_to_what_oclgrind_can_run(&mut self) -> Result<()> {
        self.oracle.watch = Some(Watch::CLOSEST);
        if !self.run_pass(Pass::Ranges, Leftovers::Kept)? {
            self.oracle.watch = None;
        }
        Ok(())
    }

    /// A check that did not work on a kernel may work on what is left of it.
    fn try_closer_watch(&mut self) -> Result<()> {
        self.examined_size = source_size(&self.smallest);
        let drivers = &mut self.lanes[0];
        let Some(oclgrind) = &mut drivers.oclgrind else {
            return Ok(());
        };
        if self.oracle.watch == Some(Watch::CLOSEST) {
            return Ok(());
        }

        let examination = baseline::examine(oclgrind, &self.smallest, self.search_deadline)?;
        drivers.cut_off_at(self.search_deadline);
        if examination.watch > self.oracle.watch {
            self.oracle.watch = examination.watch;
            self.oracle.known_warnings.extend(examination.warnings);
            self.oracle.seconds = self.oracle.seconds.max(examination.seconds);
            let last = self.milestones.len() - 1;
            self.milestones[last].watch = examination.watch;
        }
        Ok(())
    }

    /// C-Vise cuts blindly, so it needs Oclgrind to catch the undefined behaviour that it brings.
    /// Where values are free it would only garble what is small already.
    fn is_worth_cvise(&self) -> bool {
        let plan = &self.smallest;
        plan.build.via != BuildMethod::Spirv
            && self.oracle.watch.is_some()
            && Unchecked::by_oclgrind(plan, self.oracle.watch).is_empty()
            && !self.oracle.takes_values_from_reference(plan)
            && count_source_lines(plan) >= MIN_LINES_FOR_CVISE
    }

    /// Does nothing where C-Vise is not installed.
    fn shrink_with_cvise(&mut self) -> Result<()> {
        let Some(mut cvise) = Cvise::start(&self.smallest.build.source)? else {
            return Ok(());
        };
        let token_count = |plan: &Plan| lexer::tokens(&plan.build.source).count();
        while let Some(proposal) = cvise.next_proposal(self.search_deadline)? {
            let source = proposal.source()?;
            let candidate = with_edited_source(&self.smallest, MAIN_SOURCE, |_| source);
            self.listener.tried("C-Vise");
            let Some(accepted) = self.oracle.test(&mut self.lanes[0], &candidate)? else {
                proposal.reject()?;
                continue;
            };
            // C-Vise also reflows the source, which is no progress.
            if token_count(&accepted.plan) < token_count(&self.smallest) {
                self.accept(accepted)?;
            }
            proposal.approve()?;
        }
        Ok(())
    }
}

fn source_size(plan: &Plan) -> usize {
    plan.build.texts().map(|text| text.len()).sum()
}
