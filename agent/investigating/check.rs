//! Runs one case on every driver at hand, to tell whether the kernel or a driver is at fault.

use anyhow::Result;
use itertools::Itertools;

use super::{
    conclusion::{Conclusion, OclgrindFindings, Trial, conclude},
    investigation::Investigation,
    oclgrind::{self, Checks},
};
use crate::{
    agent::{
        drivers::Device,
        judging::{self, Facts},
        recording::recorder::CaseForm,
        running::confirm::confirm_alone,
    },
    analysis::{
        logs::diagnostic::{self, Diagnostic},
        queries::blame_caveats::{BlameCaveat, may_be_rounding},
        vendors::{self, Family},
    },
    model::{Case, Outcome, Plan},
};

pub struct CheckReport {
    pub trials: Vec<Trial>,
    pub conclusion: Conclusion,
}

/// A kind of fault that the trials could not have shown.
pub enum BlindSpot {
    OnlyBuilt,
    NothingCompared,
    NoVerdictFromOclgrind,
}

impl CheckReport {
    pub fn blind_spot(&self, case: &Case) -> Option<BlindSpot> {
        let families_with_a_verdict = self
            .trials
            .iter()
            .filter(|trial| trial.has_verdict())
            .map(|trial| trial.family)
            .collect_vec();

        if families_with_a_verdict.is_empty() {
            // The conclusion already says that nothing ran.
            None
        } else if case.plan.is_build_only() {
            Some(BlindSpot::OnlyBuilt)
        } else if !case.plan.has_expectations() {
            Some(BlindSpot::NothingCompared)
        } else if !families_with_a_verdict.contains(&Family::Oclgrind) {
            Some(BlindSpot::NoVerdictFromOclgrind)
        } else {
            None
        }
    }
}

/// Tries the case on each device, and calls `on_trial` as soon as each outcome is known.
pub fn check(
    investigation: &Investigation,
    mut on_trial: impl FnMut(&Trial),
) -> Result<CheckReport> {
    let case = investigation.case;
    let mut trials = Vec::new();
    let mut findings = OclgrindFindings::default();

    for (device_index, device) in oclgrind_first(investigation.devices) {
        let outcome = if device.is_oclgrind() {
            let plan = oclgrind::with_checks(&case.plan, Checks::Reliable);
            let outcome = run_plan(investigation, device_index, &plan)?;
            let problems = diagnostic::undefined_behaviour(&outcome);
            findings.undefined_behaviour.extend(problems);
            outcome
        } else if device.is_gpu() && !findings.undefined_behaviour.is_empty() {
            judging::judge(Facts::UndefinedOnGpu)
        } else {
            run_plan(investigation, device_index, &case.plan)?
        };

        let trial = Trial {
            device: device.to_string(),
            family: vendors::parse_stack(&device.stack).family,
            outcome,
        };
        on_trial(&trial);
        trials.push(trial);
    }

    // This check has false alarms, so it is made only where there is a failure to explain.
    if findings.undefined_behaviour.is_empty() && trials.iter().any(Trial::has_failed) {
        findings.suspicions = find_uninitialised_values(investigation)?;
    }

    let conclusion = match conclude(&trials, findings) {
        Conclusion::OddOneOut { .. } | Conclusion::Undecided { .. }
            if fails_only_by_rounding(case, &trials) =>
        {
            Conclusion::undecided(BlameCaveat::Rounding.to_string())
        }
        conclusion => conclusion,
    };
    Ok(CheckReport { trials, conclusion })
}

/// Returns the devices with their indices. Oclgrind goes first, so that a kernel with undefined
/// behaviour never reaches a GPU.
fn oclgrind_first(devices: &[Device]) -> impl Iterator<Item = (usize, &Device)> {
    let indexed = devices.iter().enumerate();
    indexed.sorted_by_key(|(_, device)| !device.is_oclgrind())
}

fn run_plan(investigation: &Investigation, device_index: usize, plan: &Plan) -> Result<Outcome> {
    if let Some(outcome) = investigation.withheld_outcome(device_index) {
        return Ok(outcome.clone());
    }
    let form = if plan.revision() == *investigation.case.revision() {
        CaseForm::AsWritten
    } else {
        CaseForm::Edited
    };

    let mut session = investigation.open_session(device_index, form)?;
    let outcome = confirm_alone(&mut session, plan)?;
    investigation.close_session(device_index, session)?;
    Ok(outcome)
}

/// Finds nothing if Oclgrind is not among the devices.
fn find_uninitialised_values(investigation: &Investigation) -> Result<Vec<Diagnostic>> {
    let Some(oclgrind_index) = investigation.devices.iter().position(Device::is_oclgrind) else {
        return Ok(Vec::new());
    };
    let plan = oclgrind::with_checks(&investigation.case.plan, Checks::AlsoUninitialised);
    let outcome = run_plan(investigation, oclgrind_index, &plan)?;
    Ok(diagnostic::undefined_behaviour(&outcome))
}

fn fails_only_by_rounding(case: &Case, trials: &[Trial]) -> bool {
    let mut failed = trials.iter().filter(|trial| trial.has_failed());
    trials.iter().any(Trial::has_failed)
        && failed.all(|trial| may_be_rounding(case, &trial.outcome))
}
