//! Shrinks a failing case while it fails in the same way on one driver and passes on another.

mod cuts;
mod cvise;
mod oracle;
mod simpler;
mod symptom;
mod syntax;

use std::time::Instant;

use anyhow::Result;
use cuts::Pass;
pub use oracle::{Drivers, Oracle};

use crate::{
    model::{Bytes, Plan, plan::Via},
    opencl_c::source,
};

/// C-Vise takes minutes and garbles names and layout, which pays only while this many lines are left.
const WORTH_CVISE: usize = 10;

/// Is told of each Plan that is smaller than the last, and of each try.
pub trait ReduceListener {
    fn tried(&mut self, stage: &str);
    fn improved(&mut self, plan: &Plan) -> Result<()>;
}

#[derive(Debug, thiserror::Error)]
#[error("the time is up")]
pub struct OutOfTime;

pub struct Reducer<'a, W> {
    oracle: Oracle<'a>,
    watcher: &'a mut W,
    until: Instant,
    /// Each is smaller than the one before.
    accepted: Vec<Plan>,
}

/// The lines of source that are not blank.
pub fn lines(plan: &Plan) -> usize {
    let lines = plan
        .build
        .texts()
        .flat_map(|text| text.split(|byte| *byte == b'\n'));
    lines.filter(|line| !line.trim_ascii().is_empty()).count()
}

fn text_mut(plan: &mut Plan, index: usize) -> Option<&mut Bytes> {
    let build = &mut plan.build;
    let units = [&mut build.source]
        .into_iter()
        .chain(&mut build.units)
        .chain(&mut build.library);
    units
        .chain(build.headers.values_mut())
        .nth(index)
        .filter(|_| build.via != Via::Spirv)
}

impl<'a, W: ReduceListener> Reducer<'a, W> {
    pub fn new(oracle: Oracle<'a>, plan: Plan, watcher: &'a mut W, until: Instant) -> Self {
        Self {
            oracle,
            watcher,
            until,
            accepted: vec![plan],
        }
    }

    fn best(&self) -> &Plan {
        &self.accepted[self.accepted.len() - 1]
    }

    /// Ends when nothing more can go, or with [`OutOfTime`] or an interruption.
    pub fn shrink(&mut self, may_use_cvise: bool) -> Result<()> {
        self.own_passes()?;
        let is_source = self.best().build.via != Via::Spirv;
        if may_use_cvise
            && is_source
            && self.oracle.is_watched()
            && lines(self.best()) >= WORTH_CVISE
        {
            self.with_cvise()?;
            self.own_passes()?;
        }
        Ok(())
    }

    /// The smallest Plan that also holds in fresh workers.
    pub fn confirmed(mut self) -> Result<Plan> {
        while self.accepted.len() > 1 {
            let plan = self.accepted.pop().expect("more than one");
            if self.oracle.holds_afresh(&plan)? {
                return Ok(plan);
            }
        }
        Ok(self.accepted.remove(0))
    }

    fn test(&mut self, candidate: &Plan, stage: &str) -> Result<Option<Plan>> {
        if Instant::now() >= self.until {
            return Err(OutOfTime.into());
        }
        self.watcher.tried(stage);
        Ok(self.oracle.test(candidate)?)
    }

    fn accept(&mut self, plan: Plan) -> Result<()> {
        self.watcher.improved(&plan)?;
        self.accepted.push(plan);
        Ok(())
    }

    /// Tries each candidate once. After one that holds, they are made anew from the smaller Plan.
    fn sweep<C>(
        &mut self,
        stage: &str,
        candidates: impl Fn(&Plan) -> Vec<C>,
        apply: impl Fn(&Plan, &C) -> Plan,
    ) -> Result<()> {
        let (mut all, mut next) = (candidates(self.best()), 0);
        while let Some(candidate) = all.get(next) {
            let candidate = apply(self.best(), candidate);
            match if candidate == *self.best() {
                None
            } else {
                self.test(&candidate, stage)?
            } {
                Some(smaller) => {
                    self.accept(smaller)?;
                    all = candidates(self.best());
                }
                None => next += 1,
            }
        }
        Ok(())
    }

    fn own_passes(&mut self) -> Result<()> {
        loop {
            let before = self.accepted.len();
            let (watched, wrong) = (self.oracle.is_watched(), self.oracle.wrong_element());
            self.sweep(
                "steps and options",
                |plan| simpler::plans(plan, wrong, watched),
                |_, it| it.clone(),
            )?;
            let mut index = 0;
            while let Some(text) = text_mut(&mut self.best().clone(), index) {
                for pass in Pass::all(text, watched) {
                    self.cut(index, pass, watched)?;
                }
                index += 1;
            }
            if self.accepted.len() == before {
                return Ok(());
            }
        }
    }

    fn cut(&mut self, index: usize, pass: Pass, watched: bool) -> Result<()> {
        let cuts = |plan: &Plan| {
            let text = text_mut(&mut plan.clone(), index)
                .cloned()
                .unwrap_or_default();
            let is_safe =
                |cut: &cuts::Cut| watched || plan.steps.is_empty() || cuts::is_cautious(&text, cut);
            pass.cuts(&text).into_iter().filter(is_safe).collect()
        };
        self.sweep("statements", cuts, |plan, cut| {
            with_text(plan, index, |text| cuts::apply(text, cut))
        })
    }
}

/// A source that was tidy stays so, since only then can a case file leave out `exact`.
fn with_text(plan: &Plan, index: usize, edit: impl FnOnce(&[u8]) -> Vec<u8>) -> Plan {
    let mut plan = plan.clone();
    if let Some(text) = text_mut(&mut plan, index) {
        let edited = edit(text);
        *text = if source::tidy(text).0 == *text {
            source::tidy(&edited).0
        } else {
            Bytes(edited)
        };
    }
    plan
}
