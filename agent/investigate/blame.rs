//! "My kernel or their driver?", from what every driver at hand does with it.

use itertools::Itertools;
use serde::Serialize;

use super::oclgrind;
use crate::{
    agent::{
        confirm,
        discovery::Device,
        interrupt::Interrupted,
        lockup::{self, Daring},
        session::{Health, Session},
    },
    analysis::{
        diagnostic::{self, Diagnostic},
        doubt::{Doubt, may_be_rounding},
        vendors::{self, Family},
    },
    model::{Case, Outcome, Phase, Plan, Status},
};

pub struct Trial {
    pub device: String,
    pub family: Family,
    pub outcome: Outcome,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "conclusion", rename_all = "kebab-case")]
pub enum Conclusion {
    InvalidKernel { by: String, problems: Vec<Diagnostic> },
    OddOneOut { drivers: Vec<String> },
    NoFault,
    Undecided { why: String },
}

/// Oclgrind goes first, so that a kernel with undefined behaviour never reaches a GPU.
pub fn examine(
    case: &Case,
    devices: &[Device],
    timeout: Option<f64>,
    mut tell: impl FnMut(&Trial),
) -> Result<(Vec<Trial>, Conclusion), Interrupted> {
    let run = |device: &Device, plan: &Plan| {
        confirm::alone(&mut Session::new(device, &Health::default(), timeout), case, plan)
            .map(|it| it.outcome)
    };
    let (mut trials, mut undefined) = (Vec::new(), Vec::new());
    for device in devices.iter().sorted_by_key(|device| !device.is_oclgrind()) {
        let outcome = if device.is_oclgrind() {
            let outcome = run(device, &oclgrind::watched(&case.plan, false))?;
            undefined.extend(diagnostic::undefined_behaviour(&outcome));
            outcome
        } else if device.is_gpu() && !undefined.is_empty() {
            Outcome::new(Status::Skip, Phase::Setup, "undefined behaviour is not safe on a GPU")
        } else if let Some(withheld) = lockup::withhold(case, device, None, Daring::default()) {
            withheld.outcome
        } else {
            run(device, &case.plan)?
        };
        let family = vendors::identify(&device.stack).family;
        tell(trials.push_mut(Trial { device: device.to_string(), family, outcome }));
    }
    // This check has false alarms, so it only speaks where there is a failure to explain.
    let watcher = devices.iter().find(|device| device.is_oclgrind());
    let mut doubts = Vec::new();
    if let Some(watcher) = watcher
        .filter(|_| undefined.is_empty() && trials.iter().any(|it| it.outcome.status.is_failure()))
    {
        doubts =
            diagnostic::undefined_behaviour(&run(watcher, &oclgrind::watched(&case.plan, true))?);
    }
    let mut failures = trials.iter().filter(|it| it.outcome.status.is_failure()).peekable();
    let is_rounding =
        failures.peek().is_some() && failures.all(|it| may_be_rounding(case, &it.outcome));
    let conclusion = match conclude(&trials, undefined, &doubts) {
        Conclusion::OddOneOut { .. } | Conclusion::Undecided { .. } if is_rounding => {
            Conclusion::Undecided { why: Doubt::Rounding.to_string() }
        }
        conclusion => conclusion,
    };
    Ok((trials, conclusion))
}

fn distinct(problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
    problems.into_iter().unique_by(|it| (it.line, it.gist())).take(10).collect()
}

fn conclude(trials: &[Trial], undefined: Vec<Diagnostic>, doubts: &[Diagnostic]) -> Conclusion {
    let undecided = |why: &str| Conclusion::Undecided { why: why.into() };
    if !undefined.is_empty() {
        return Conclusion::InvalidKernel { by: "Oclgrind".into(), problems: distinct(undefined) };
    }
    // Compilers of two families that refuse the same line are not both wrong.
    let complaints = trials.iter().filter(|it| it.outcome.error.is_some()).flat_map(|trial| {
        let errors = diagnostic::errors(&trial.outcome)
            .into_iter()
            .filter(|it| !it.names_a_missing_feature());
        errors.map(|error| (trial.family, error))
    });
    let by_line = complaints.into_group_map_by(|(_, error)| (error.file.clone(), error.line));
    let agreed = by_line.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(|it| it.1);
    let agreed = agreed.filter(|all| !all.iter().map(|it| it.0).all_equal()).collect_vec();
    if !agreed.is_empty() {
        let by = agreed.iter().flatten().map(|it| it.0.name()).unique().join(", ");
        return Conclusion::InvalidKernel {
            by,
            problems: distinct(agreed.iter().map(|all| all[0].1.clone()).collect()),
        };
    }

    let verdicts = trials.iter().filter(|trial| trial.outcome.status.is_verdict());
    let (failed, passed): (Vec<_>, Vec<_>) =
        verdicts.partition(|trial| trial.outcome.status.is_failure());
    let families = |trials: &[&Trial]| trials.iter().map(|trial| trial.family).unique().count();
    // In the set-up it is the driver's installation that blocks; after that, the case.
    let blocked = trials
        .iter()
        .find(|it| it.outcome.status == Status::Blocked && it.outcome.phase > Some(Phase::Setup));
    if let Some(Trial { device, outcome, .. }) = blocked.filter(|_| failed.is_empty()) {
        let why = outcome.message.as_deref().unwrap_or_default();
        return undecided(&format!("{device} cannot run the case as it is written: {why}"));
    }
    match (families(&failed), families(&passed), doubts.first()) {
        (0, 0, _) => undecided("no driver could run it"),
        (0, ..) => Conclusion::NoFault,
        (.., Some(Diagnostic { line, message, .. })) => {
            let place = line.map(|line| format!(" at line {line}")).unwrap_or_default();
            undecided(&format!(
                "Oclgrind suspects the kernel{place}, though that check has false alarms: {message}"
            ))
        }
        (1, 2.., _) => {
            Conclusion::OddOneOut { drivers: failed.iter().map(|it| it.device.clone()).collect() }
        }
        (2.., 0, _) => undecided(
            "it fails on every driver, so look at the kernel and its expected values first",
        ),
        (2.., ..) => undecided(
            "drivers of several vendors fail and others pass; the specification has to decide",
        ),
        _ => undecided(
            "too few drivers to compare; install PoCL and Oclgrind, or name more with --icd",
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(results: &[(Family, Status, &str)]) -> Conclusion {
        let trial = |&(family, status, log): &(Family, Status, &str)| {
            let error = (!log.is_empty()).then(|| "CL_BUILD_PROGRAM_FAILURE".into());
            Trial {
                device: family.name().into(),
                family,
                outcome: Outcome { error, log: Some(log.into()), ..Outcome::bare(status) },
            }
        };
        conclude(&results.iter().map(trial).collect_vec(), Vec::new(), &[])
    }

    #[test]
    fn a_driver_is_blamed_only_against_two_other_families() {
        use Family::*;
        use Status::*;
        let blamed = Conclusion::OddOneOut { drivers: vec![Nvidia.name().into()] };
        assert_eq!(verdict(&[(Nvidia, Hang, ""), (Pocl, Pass, ""), (Oclgrind, Pass, "")]), blamed);
        for unclear in [
            &[(Nvidia, Fail, ""), (Pocl, Pass, ""), (Pocl, Pass, "")][..],
            &[(Nvidia, Fail, ""), (Rusticl, Fail, ""), (Pocl, Pass, ""), (Oclgrind, Pass, "")],
            &[(Pocl, Fail, "a.cl:3:1: error: no")],
            &[
                (Pocl, Fail, "a.cl:3:1: error: use of type 'double' requires cl_khr_fp64 support"),
                (Rusticl, Fail, "a.cl:3:1: error: no"),
            ],
        ] {
            assert!(matches!(verdict(unclear), Conclusion::Undecided { .. }), "{unclear:?}");
        }
        let refused = [
            (Pocl, Fail, "error: a.cl:3:1: no"),
            (IntelCpu, Fail, "1:3:1: error: no"),
            (Nvidia, Pass, ""),
        ];
        assert!(matches!(verdict(&refused), Conclusion::InvalidKernel { .. }));
    }
}
