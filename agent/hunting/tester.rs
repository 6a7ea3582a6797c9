//! Runs generated kernels on one device, many to a build.

use std::{sync::Arc, time::Instant};

use anyhow::Result;

use super::{
    causes::Symptom,
    writing::{SolvedKernel, shared_plan},
};
use crate::{
    agent::{
        drivers::Device,
        interrupt::Interrupted,
        running::{
            card::{CardAccess, SharedCard, TurnEvent},
            session::Session,
        },
    },
    model::{
        Mismatch, Outcome, Phase, Plan, Status,
        plan::{RawBytes, Step},
    },
};

/// A trial's launches have this long. No generated kernel needs a thousandth of it, but some
/// drivers compile at the launch.
const TRIAL_SECONDS: f64 = 3.0;
const SECONDS_PER_FURTHER_KERNEL: f64 = 0.5;
const BUILD_SECONDS: f64 = 20.0;

/// What a GPU needs besides a session.
#[derive(Clone, Copy)]
pub struct CardUse<'a> {
    pub card: &'a SharedCard,
    /// This puts on disk what is about to run.
    pub before_launch: &'a (dyn Fn(&Plan) -> Result<()> + Sync),
}

pub struct Tester<'a> {
    session: Session<'a>,
    card_use: Option<CardUse<'a>>,
}

impl<'a> Tester<'a> {
    pub fn new(device: &'a Device, timeout: Option<f64>, card_use: Option<CardUse<'a>>) -> Self {
        Self {
            session: Session::new(device, Arc::default(), timeout),
            card_use,
        }
    }

    pub fn cut_off_at(&mut self, cutoff: Instant) {
        self.session.cutoff = Some(cutoff);
    }

    /// Runs kernels that can share a build, and returns the outcomes of the first one or more.
    pub fn try_some(&mut self, kernels: &[&SolvedKernel]) -> Result<Vec<Outcome>, Interrupted> {
        let mut plan = shared_plan(kernels);
        let further_kernels = (kernels.len() - 1) as f64;
        plan.timeout = Some(TRIAL_SECONDS + further_kernels * SECONDS_PER_FURTHER_KERNEL);
        plan.build.timeout = Some(BUILD_SECONDS);
        self.announce(&plan);
        let reading = self.session.read_memory(&plan)?;

        let outcome = reading.outcome;
        if outcome.status == Status::Pass {
            return Ok(compare_each(kernels, &reading.contents));
        }
        // A launch that fails is of the first kernel whose results are missing.
        let mut outcomes = compare_each(kernels, &reading.partial_contents);
        let is_of_a_launch = outcome.status.is_failure() && outcome.phase >= Some(Phase::Launch);
        if is_of_a_launch && outcomes.len() < kernels.len() {
            outcomes.push(outcome);
            Ok(outcomes)
        } else if kernels.len() == 1 || outcome.status == Status::Blocked {
            Ok(vec![outcome])
        } else {
            self.try_some(&kernels[..kernels.len() / 2])
        }
    }

    /// Runs a Plan once, as `clmatrix run` would.
    pub fn run(&mut self, plan: &Plan) -> Result<Outcome, Interrupted> {
        self.announce(plan);
        Ok(self.session.attempt(plan)?.attempt.outcome)
    }

    /// Returns the outcome if the Plan fails with that symptom in a fresh worker.
    pub fn confirm(
        &mut self,
        plan: &Plan,
        symptom: &Symptom,
    ) -> Result<Option<Outcome>, Interrupted> {
        self.session.discard_worker();
        let outcome = self.run(plan)?;
        Ok((Symptom::of(&outcome).as_ref() == Some(symptom)).then_some(outcome))
    }

    fn announce(&mut self, plan: &Plan) {
        let Some(CardUse {
            card,
            before_launch,
        }) = self.card_use
        else {
            return;
        };
        let plan = plan.clone();
        let on_turn = Arc::new(move |event| match event {
            TurnEvent::Begins => before_launch(&plan),
            TurnEvent::Ends => Ok(()),
        });
        self.session.card = Some(CardAccess { card, on_turn });
    }
}

/// Returns an outcome for each of the first kernels whose results are all there.
fn compare_each(kernels: &[&SolvedKernel], mut contents: &[RawBytes]) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for solved in kernels {
        let Some(own_contents) = contents.split_off(..solved.answer.outputs.len()) else {
            break;
        };
        outcomes.push(match first_mismatch(&solved.plan, own_contents) {
            Some(mismatch) => Outcome::from_mismatch(mismatch),
            None => Outcome::from_status(Status::Pass),
        });
    }
    outcomes
}

fn first_mismatch(plan: &Plan, contents: &[RawBytes]) -> Option<Mismatch> {
    let checks = plan.steps.iter().filter_map(|step| match step {
        Step::Check {
            subject, expected, ..
        } => Some((subject, expected)),
        _ => None,
    });
    let mut pairs = checks.zip(contents);
    pairs.find_map(|((subject, expected), actual)| expected.compare(subject, 0, actual))
}
