//! Decides whether a smaller Plan still shows the driver's fault, and has none of its own.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::symptom::{Misprint, Symptom};
use crate::{
    agent::{interrupt::Interrupted, investigating::oclgrind, running::session::Session},
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{
        Mismatch, Outcome, Phase, Plan, Status,
        plan::{Step, Via},
    },
};

pub struct Drivers<'a> {
    pub bad: Session<'a>,
    pub reference: Session<'a>,
    pub oclgrind: Option<Session<'a>>,
}

pub struct Oracle<'a> {
    drivers: Drivers<'a>,
    failure: Outcome,
    misprint: Option<Misprint>,
    on_reference: Symptom,
    /// Whether Oclgrind's check for uninitialised values works on this kernel.
    uninitialised: bool,
    /// What the compilers said of the original. Any other warning may be a new mistake.
    warnings: HashSet<String>,
    /// Seconds for the reference and the watcher, after which a candidate is taken not to end.
    patience: f64,
    /// Nothing reaches the bad driver that has not been seen to end elsewhere.
    careful: bool,
}

fn outcome(
    session: &mut Session,
    plan: &Plan,
    seconds: Option<f64>,
) -> Result<Outcome, Interrupted> {
    let plan = Plan {
        timeout: seconds.or(plan.timeout),
        ..plan.clone()
    };
    Ok(session.attempt(&plan)?.attempt.outcome)
}

/// Oclgrind has bugs of its own, so wrong values there do not count; it only has to get to the end.
fn is_clean(watched: &Outcome) -> bool {
    let ended = watched.status == Status::Pass
        || watched.phase == Some(Phase::Check) && watched.status == Status::Fail;
    ended && diagnostic::undefined_behaviour(watched).is_empty()
}

/// Without the comparisons, so that every launch is watched.
fn unchecked(plan: &Plan, uninitialised: bool) -> Plan {
    let mut plan = oclgrind::watched(plan, uninitialised);
    // The compiler sees an unset variable also in code that no launch reaches, but only if asked.
    if plan.build.via != Via::Spirv {
        let line = plan.build.lines_before + 1;
        let ask = format!("#pragma clang diagnostic warning \"-Wuninitialized\"\n#line {line}\n");
        plan.build.source.0.splice(..0, ask.into_bytes());
    }
    plan.steps
        .retain(|step| !matches!(step, Step::Check { .. }));
    plan
}

fn said(outcome: &Outcome) -> String {
    format!(
        "{} {}",
        outcome.status,
        outcome.message.as_deref().unwrap_or_default()
    )
}

impl<'a> Oracle<'a> {
    /// Runs the original everywhere, and refuses one that does not tell the two drivers apart.
    pub fn new(mut drivers: Drivers<'a>, plan: &Plan, on_gpu: bool) -> Result<Self> {
        let (mut uninitialised, mut seen) = (false, Vec::new());
        if let Some(watcher) = &mut drivers.oclgrind {
            let watched = outcome(watcher, &unchecked(plan, false), None)?;
            if let Some(Diagnostic { line, message, .. }) =
                diagnostic::undefined_behaviour(&watched).first()
            {
                let place = line
                    .map(|line| format!(" at line {line}"))
                    .unwrap_or_default();
                bail!(
                    "Oclgrind finds undefined behaviour{place}: {message}. Mend that first, or pass --no-oclgrind"
                );
            }
            uninitialised =
                is_clean(&watched) && is_clean(&outcome(watcher, &unchecked(plan, true), None)?);
            drivers.oclgrind.take_if(|_| !is_clean(&watched));
            seen.push(watched);
        }
        let passed = outcome(&mut drivers.reference, plan, None)?;
        if passed.status != Status::Pass {
            bail!(
                "the case must pass on the reference driver, and there it is: {}",
                said(&passed)
            );
        }
        let failure = outcome(&mut drivers.bad, plan, None)?;
        if !failure.status.is_failure() {
            bail!(
                "the case must fail on the driver of --icd, and there it is: {}",
                said(&failure)
            );
        }
        let on_reference = Symptom::of(&passed);
        seen.push(passed);
        let slowest = seen
            .iter()
            .filter(|it| it.status != Status::Hang)
            .filter_map(|it| it.seconds)
            .fold(0.0, f64::max);
        Ok(Self {
            misprint: Misprint::of(&failure),
            warnings: seen
                .iter()
                .flat_map(diagnostic::warnings)
                .map(|it| it.gist())
                .collect(),
            patience: 2.0 + 4.0 * slowest,
            careful: on_gpu || failure.status == Status::Hang || drivers.oclgrind.is_none(),
            drivers,
            failure,
            on_reference,
            uninitialised,
        })
    }

    pub fn failure(&self) -> &Outcome {
        &self.failure
    }

    /// Whether Oclgrind sees each candidate run.
    pub fn is_watched(&self) -> bool {
        self.drivers.oclgrind.is_some()
    }

    /// The index of the first wrong scalar.
    pub fn wrong_element(&self) -> Option<usize> {
        let Some(Mismatch::Values { first, .. }) = &self.failure.mismatch else {
            return None;
        };
        Some(first.first()?.index)
    }

    fn warns_anew(&self, outcome: &Outcome) -> bool {
        let new = |warning: &Diagnostic| {
            !self.warnings.contains(&warning.gist()) && !warning.message.contains("unused")
        };
        diagnostic::warnings(outcome).iter().any(new)
    }

    /// The candidate, with the output that is expected of it now, if it holds.
    pub fn test(&mut self, candidate: &Plan) -> Result<Option<Plan>, Interrupted> {
        if let Some(watcher) = &mut self.drivers.oclgrind {
            let watched = outcome(
                watcher,
                &unchecked(candidate, self.uninitialised),
                Some(self.patience),
            )?;
            if !is_clean(&watched) || self.warns_anew(&watched) {
                return Ok(None);
            }
        }
        // Most candidates lose the fault, so asking the bad driver first saves asking the reference.
        if !self.careful && !self.fails(candidate)? {
            return Ok(None);
        }
        let Some(plan) = self.passing(candidate)? else {
            return Ok(None);
        };
        let is_settled = !self.careful && plan == *candidate;
        Ok((is_settled || self.fails(&plan)?).then_some(plan))
    }

    pub fn holds_afresh(&mut self, plan: &Plan) -> Result<bool, Interrupted> {
        self.drivers.bad.refresh();
        self.drivers.reference.refresh();
        Ok(self.passing(plan)?.as_ref() == Some(plan) && self.fails(plan)?)
    }

    fn fails(&mut self, plan: &Plan) -> Result<bool, Interrupted> {
        let outcome = outcome(&mut self.drivers.bad, plan, None)?;
        let same_line = match (&self.misprint, &outcome.mismatch) {
            (Some(misprint), Some(Mismatch::Stdout { actual, .. })) => misprint.is_wrong_in(actual),
            _ => true,
        };
        Ok(same_line && Symptom::of(&outcome) == Symptom::of(&self.failure))
    }

    /// Where other lines than the misprinted one have gone, the reference says which.
    fn passing(&mut self, candidate: &Plan) -> Result<Option<Plan>, Interrupted> {
        let outcome = outcome(&mut self.drivers.reference, candidate, Some(self.patience))?;
        if self.warns_anew(&outcome) {
            return Ok(None);
        }
        let mut plan = candidate.clone();
        let printing = plan.steps.iter_mut().filter_map(|step| match step {
            Step::Launch(launch) => launch.stdout.as_mut(),
            _ => None,
        });
        Ok(
            match (
                &self.misprint,
                &outcome.mismatch,
                itertools::Itertools::exactly_one(printing).ok(),
            ) {
                (Some(misprint), Some(Mismatch::Stdout { actual, .. }), Some(printed))
                    if misprint.is_right_in(actual) =>
                {
                    printed.any_of = vec![actual.as_str().into()];
                    Some(plan)
                }
                _ => (Symptom::of(&outcome) == self.on_reference).then_some(plan),
            },
        )
    }
}
