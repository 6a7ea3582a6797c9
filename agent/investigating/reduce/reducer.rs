//! Tries candidates one after another, and keeps each that still shows the fault.

use std::time::Instant;

use anyhow::Result;

use super::{
    cautious_cuts::is_cautious,
    cuts::{self, Cut, CutKind},
    cvise::Cvise,
    oracle::Oracle,
    simpler_plans::simpler_plans,
    sources::{MAIN_SOURCE, count_source_lines, editable_source, with_edited_source},
};
use crate::{
    model::{Plan, plan::BuildMethod},
    opencl_c::lexer,
};

/// C-Vise takes minutes and garbles names and layout, which pays only while this many lines are left.
const MIN_LINES_FOR_CVISE: usize = 10;

/// Is told of each try, and of each Plan that is smaller than the last.
pub trait ReduceListener {
    fn tried(&mut self, stage: &str);
    fn improved(&mut self, plan: &Plan) -> Result<()>;
}

#[derive(Debug, thiserror::Error)]
#[error("the time is up")]
pub struct OutOfTime;

pub struct Reducer<'a, Listener> {
    oracle: Oracle<'a>,
    listener: &'a mut Listener,
    deadline: Instant,
    original: Plan,
    /// Each is smaller than the one before.
    accepted: Vec<Plan>,
}

impl<'a, Listener: ReduceListener> Reducer<'a, Listener> {
    pub fn new(
        oracle: Oracle<'a>,
        original: Plan,
        listener: &'a mut Listener,
        deadline: Instant,
    ) -> Self {
        Self {
            oracle,
            listener,
            deadline,
            original,
            accepted: Vec::new(),
        }
    }

    /// Ends when nothing more can go, or with [`OutOfTime`] or an interruption.
    pub fn shrink(&mut self, may_use_cvise: bool) -> Result<()> {
        self.shrink_with_own_passes()?;
        if may_use_cvise && self.is_worth_cvise() {
            self.shrink_with_cvise()?;
            self.shrink_with_own_passes()?;
        }
        Ok(())
    }

    /// Returns the smallest Plan that also shows the fault in fresh workers.
    pub fn smallest_confirmed(mut self) -> Result<Plan> {
        while let Some(plan) = self.accepted.pop() {
            if self.oracle.holds_in_fresh_workers(&plan)? {
                return Ok(plan);
            }
        }
        Ok(self.original)
    }

    fn smallest(&self) -> &Plan {
        self.accepted.last().unwrap_or(&self.original)
    }

    /// C-Vise cuts blindly, so it needs Oclgrind to catch the undefined behaviour that it brings.
    fn is_worth_cvise(&self) -> bool {
        let plan = self.smallest();
        plan.build.via != BuildMethod::Spirv
            && self.oracle.has_oclgrind()
            && count_source_lines(plan) >= MIN_LINES_FOR_CVISE
    }

    /// Repeats all passes until none of them finds a smaller Plan.
    fn shrink_with_own_passes(&mut self) -> Result<()> {
        loop {
            let accepted_before = self.accepted.len();
            self.simplify_steps_and_options()?;
            self.cut_sources()?;
            if self.accepted.len() == accepted_before {
                return Ok(());
            }
        }
    }

    fn simplify_steps_and_options(&mut self) -> Result<()> {
        let wrong_scalar = self.oracle.first_wrong_scalar();
        let safeguard = self.oracle.safeguard();
        self.try_changes(
            "steps and options",
            |plan| simpler_plans(plan, wrong_scalar, safeguard),
            |_, simpler_plan| simpler_plan.clone(),
        )
    }

    fn cut_sources(&mut self) -> Result<()> {
        let mut number = MAIN_SOURCE;
        while let Some(source) = editable_source(self.smallest(), number) {
            for kind in CutKind::coarse_to_fine(source, self.oracle.safeguard()) {
                self.cut_source(number, kind)?;
            }
            number += 1;
        }
        Ok(())
    }

    fn cut_source(&mut self, number: usize, kind: CutKind) -> Result<()> {
        let has_oclgrind = self.oracle.has_oclgrind();
        let safe_cuts = |plan: &Plan| -> Vec<Cut> {
            let Some(source) = editable_source(plan, number) else {
                return Vec::new();
            };
            let mut cuts = kind.cuts(source);
            let kernels_run = !plan.steps.is_empty();
            if kernels_run && !has_oclgrind {
                cuts.retain(|cut| is_cautious(source, cut));
            }
            cuts
        };
        self.try_changes("statements", safe_cuts, |plan, cut| {
            with_edited_source(plan, number, |source| cuts::apply(source, cut))
        })
    }

    /// Tries each change once. After one that holds, the changes are listed anew for the smaller Plan.
    fn try_changes<Change>(
        &mut self,
        stage: &str,
        list_changes: impl Fn(&Plan) -> Vec<Change>,
        apply: impl Fn(&Plan, &Change) -> Plan,
    ) -> Result<()> {
        let mut changes = list_changes(self.smallest());
        let mut next = 0;
        while let Some(change) = changes.get(next) {
            let candidate = apply(self.smallest(), change);
            if candidate != *self.smallest()
                && let Some(smaller) = self.test(&candidate, stage)?
            {
                self.accept(smaller)?;
                changes = list_changes(self.smallest());
            } else {
                next += 1;
            }
        }
        Ok(())
    }

    /// Does nothing where C-Vise is not installed.
    fn shrink_with_cvise(&mut self) -> Result<()> {
        let Some(mut cvise) = Cvise::start(&self.smallest().build.source)? else {
            return Ok(());
        };
        let token_count = |plan: &Plan| lexer::tokens(&plan.build.source).count();
        while let Some(proposal) = cvise.next_proposal()? {
            let source = proposal.source()?;
            let candidate = with_edited_source(self.smallest(), MAIN_SOURCE, |_| source);
            let Some(plan) = self.test(&candidate, "C-Vise")? else {
                proposal.reject()?;
                continue;
            };
            // C-Vise also reflows the source, which is no progress.
            if token_count(&plan) < token_count(self.smallest()) {
                self.accept(plan)?;
            }
            proposal.approve()?;
        }
        Ok(())
    }

    fn test(&mut self, candidate: &Plan, stage: &str) -> Result<Option<Plan>> {
        if Instant::now() >= self.deadline {
            return Err(OutOfTime.into());
        }
        self.listener.tried(stage);
        Ok(self.oracle.test(candidate)?)
    }

    fn accept(&mut self, plan: Plan) -> Result<()> {
        self.listener.improved(&plan)?;
        self.accepted.push(plan);
        Ok(())
    }
}
