//! Makes sure of a reduced kernel before a driver is accused of it.

use std::time::Instant;

use super::{
    causes::{Cause, Symptom},
    finding::{Finding, Testimony},
    reducing::Reduction,
    state::{HuntRequest, SharedState},
    tester::Tester,
};
use crate::{
    agent::{
        drivers::Device,
        interrupt::Interrupted,
        investigating::oclgrind::{self, Checks},
    },
    analysis::logs::diagnostic,
    model::{CaseId, Outcome, Plan, Status},
};

/// If the smallest kernel passes in a fresh worker, this many larger stages are tried.
const MAX_EARLIER_STAGES: usize = 2;
/// The case of a hang has this timeout.
const HANG_SECONDS: f64 = 10.0;

pub struct Verifier<'a, 'lane> {
    pub request: &'a HuntRequest<'a>,
    pub state: &'a SharedState,
    pub tester: &'lane mut Tester<'a>,
}

struct Witness<'a> {
    device: &'a Device,
    outcome: Outcome,
}

impl<'a> Verifier<'a, '_> {
    /// Returns `None` for a repeat, and if the kernel does not fail in a fresh worker.
    pub fn verify(
        &mut self,
        reduction: &Reduction,
        is_complete: bool,
    ) -> Result<Option<Finding>, Interrupted> {
        let symptom = &reduction.symptom;
        let stage_count = if *symptom == Symptom::Hang {
            1
        } else {
            1 + MAX_EARLIER_STAGES
        };
        for (steps_back, solved) in reduction.stages.iter().rev().take(stage_count).enumerate() {
            let cause = Cause::new(&solved.plan, symptom.clone());
            if self.state.backlog.lock().is_repeat(&cause) {
                return Ok(None);
            }
            let mut plan = solved.plan.clone();
            if *symptom == Symptom::Hang {
                plan.timeout = Some(HANG_SECONDS);
            }
            let Some(outcome) = self.tester.confirm(&plan, symptom)? else {
                continue;
            };

            let witnesses = self.ask_witnesses(&plan)?;
            let testimony = |witness: &Witness| Testimony {
                device: witness.device.to_string(),
                status: witness.outcome.status,
            };
            // Any case has some of the constructs of a kernel that is still large.
            let is_fully_reduced = is_complete && steps_back == 0;
            let known_case = if is_fully_reduced {
                self.known_case(&cause, outcome.status)?
            } else {
                None
            };
            return Ok(Some(Finding {
                seed: reduction.seed,
                line_count: solved.line_count(),
                is_fully_reduced,
                doubt: self.doubt(&outcome, &witnesses),
                witnesses: witnesses.iter().map(testimony).collect(),
                known_case,
                plan,
                outcome,
                cause,
            }));
        }

        if Instant::now() < self.request.deadline {
            self.state.tally.lock().unconfirmed += 1;
        } else {
            self.state.backlog.lock().abandon(reduction.seed);
        }
        Ok(None)
    }

    /// Oclgrind goes first, so that a kernel with undefined behaviour reaches no other device.
    fn ask_witnesses(&self, plan: &Plan) -> Result<Vec<Witness<'a>>, Interrupted> {
        let mut witnesses = Vec::new();
        for device in self
            .request
            .oclgrind
            .into_iter()
            .chain(self.request.reference)
        {
            let mut tester = Tester::new(device, self.request.timeout, None);
            tester.cut_off_at(self.request.deadline);
            let outcome = if device.is_oclgrind() {
                tester.run(&watched(plan))?
            } else {
                tester.run(plan)?
            };
            let is_undefined = !diagnostic::undefined_behaviour(&outcome).is_empty();
            witnesses.push(Witness { device, outcome });
            if is_undefined {
                break;
            }
        }
        Ok(witnesses)
    }

    fn doubt(&self, outcome: &Outcome, witnesses: &[Witness]) -> Option<String> {
        let mut reports = witnesses
            .iter()
            .flat_map(|witness| diagnostic::undefined_behaviour(&witness.outcome));
        if let Some(report) = reports.next() {
            return Some(format!("Oclgrind reports: {}", report.message));
        }
        if witnesses
            .iter()
            .any(|witness| witness.outcome.status == Status::Pass)
        {
            return None;
        }
        let agrees = |witness: &&Witness| {
            let is_other_vendor = witness.device.family() != self.request.device.family();
            is_other_vendor
                && witness.outcome.status == Status::Fail
                && witness.outcome.message == outcome.message
        };
        let agreeing = witnesses.iter().find(agrees)?;
        Some(format!("{} gives the very same result", agreeing.device))
    }

    fn known_case(&mut self, cause: &Cause, status: Status) -> Result<Option<CaseId>, Interrupted> {
        // No case is run only to see whether it hangs a GPU too.
        if cause.symptom == Symptom::Hang && self.request.device.is_gpu() {
            return Ok(None);
        }
        for case in self.request.known_cases.candidates(cause) {
            let remembered = self.state.known_outcomes.lock().get(case.id()).cloned();
            let outcome = match remembered {
                Some(outcome) => outcome,
                None => self.tester.run(&case.plan)?,
            };
            let is_same =
                outcome.status == status && Symptom::of(&outcome).as_ref() == Some(&cause.symptom);
            self.state
                .known_outcomes
                .lock()
                .insert(case.id().clone(), outcome);
            if is_same {
                return Ok(Some(case.id().clone()));
            }
        }
        Ok(None)
    }
}

/// Oclgrind's optimiser makes code that its interpreter takes for undefined, so it is switched off.
fn watched(plan: &Plan) -> Plan {
    let mut plan = oclgrind::with_checks(plan, Checks::Reliable);
    plan.build.options = "-cl-opt-disable".to_owned();
    plan
}
