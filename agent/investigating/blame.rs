//! "My kernel or their driver?", from what every driver at hand does with it.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::oclgrind;
use crate::{
    agent::{
        judging::{self, Facts},
        running::confirm,
        service::{CaseForm, Investigation},
    },
    analysis::{
        logs::diagnostic::{self, Diagnostic},
        queries::blame_caveats::{BlameCaveat, may_be_rounding},
        vendors::{self, Family},
    },
    model::{Outcome, Phase, Plan, Status},
};

pub struct Trial {
    pub device: String,
    pub family: Family,
    pub outcome: Outcome,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "conclusion", rename_all = "kebab-case")]
pub enum Conclusion {
    InvalidKernel {
        by: String,
        problems: Vec<Diagnostic>,
    },
    OddOneOut {
        drivers: Vec<String>,
    },
    NoFault,
    Undecided {
        why: String,
    },
}

/// Oclgrind goes first, so that a kernel with undefined behaviour never reaches a GPU.
pub fn examine(
    investigation: &Investigation,
    mut tell: impl FnMut(&Trial),
) -> Result<(Vec<Trial>, Conclusion)> {
    let (case, devices) = (investigation.inquiry.case, investigation.inquiry.devices);
    let run = |index: usize, plan: &Plan| -> Result<Outcome> {
        if let Some(withheld) = investigation.withheld(index) {
            return Ok(withheld.clone());
        }
        let is_as_written = plan.revision() == *case.revision();
        let form = if is_as_written {
            CaseForm::AsWritten
        } else {
            CaseForm::Variant
        };
        let mut session = investigation.enter(index, form)?;
        let outcome = confirm::alone(&mut session, plan)?;
        investigation.leave(index, session)?;
        Ok(outcome)
    };
    let (mut trials, mut undefined) = (Vec::new(), Vec::new());
    for (index, device) in devices
        .iter()
        .enumerate()
        .sorted_by_key(|(_, it)| !it.is_oclgrind())
    {
        let outcome = if device.is_oclgrind() {
            let outcome = run(index, &oclgrind::watched(&case.plan, false))?;
            undefined.extend(diagnostic::undefined_behaviour(&outcome));
            outcome
        } else if device.is_gpu() && !undefined.is_empty() {
            judging::verdict(Facts::UndefinedOnGpu)
        } else {
            run(index, &case.plan)?
        };
        let family = vendors::identify(&device.stack).family;
        tell(trials.push_mut(Trial {
            device: device.to_string(),
            family,
            outcome,
        }));
    }
    // This check has false alarms, so it only speaks where there is a failure to explain.
    let mut doubts = Vec::new();
    if let Some(watcher) = devices.iter().position(|device| device.is_oclgrind())
        && undefined.is_empty()
        && trials.iter().any(|trial| trial.outcome.status.is_failure())
    {
        doubts =
            diagnostic::undefined_behaviour(&run(watcher, &oclgrind::watched(&case.plan, true))?);
    }
    let mut failures = trials
        .iter()
        .filter(|it| it.outcome.status.is_failure())
        .peekable();
    let is_rounding =
        failures.peek().is_some() && failures.all(|it| may_be_rounding(case, &it.outcome));
    let conclusion = match conclude(&trials, undefined, &doubts) {
        Conclusion::OddOneOut { .. } | Conclusion::Undecided { .. } if is_rounding => {
            Conclusion::Undecided {
                why: BlameCaveat::Rounding.to_string(),
            }
        }
        conclusion => conclusion,
    };
    Ok((trials, conclusion))
}

fn distinct(problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
    problems
        .into_iter()
        .unique_by(|it| (it.line, it.gist()))
        .take(10)
        .collect()
}

fn conclude(trials: &[Trial], undefined: Vec<Diagnostic>, doubts: &[Diagnostic]) -> Conclusion {
    let undecided = |why: &str| Conclusion::Undecided { why: why.into() };
    // A trial that was blocked or skipped says nothing of the kernel, whatever its log holds.
    let verdicts = trials
        .iter()
        .filter(|trial| trial.outcome.status.is_verdict());
    let was_watched = verdicts
        .clone()
        .any(|trial| trial.family == Family::Oclgrind);
    if was_watched && !undefined.is_empty() {
        return Conclusion::InvalidKernel {
            by: "Oclgrind".into(),
            problems: distinct(undefined),
        };
    }
    // Compilers of two families that refuse the same line are not both wrong.
    let complaints = verdicts
        .clone()
        .filter(|it| it.outcome.error.is_some())
        .flat_map(|trial| {
            let errors = diagnostic::errors(&trial.outcome)
                .into_iter()
                .filter(|it| !it.names_a_missing_feature());
            errors.map(|error| (trial.family, error))
        });
    let by_line = complaints.into_group_map_by(|(_, error)| (error.file.clone(), error.line));
    let agreed = by_line
        .into_iter()
        .sorted_by(|a, b| a.0.cmp(&b.0))
        .map(|it| it.1);
    let agreed = agreed
        .filter(|all| !all.iter().map(|it| it.0).all_equal())
        .collect_vec();
    if !agreed.is_empty() {
        let by = agreed
            .iter()
            .flatten()
            .map(|it| it.0.name())
            .unique()
            .join(", ");
        return Conclusion::InvalidKernel {
            by,
            problems: distinct(agreed.iter().map(|all| all[0].1.clone()).collect()),
        };
    }

    let (failed, passed): (Vec<_>, Vec<_>) =
        verdicts.partition(|trial| trial.outcome.status.is_failure());
    let families = |trials: &[&Trial]| trials.iter().map(|trial| trial.family).unique().count();
    let blocked = trials
        .iter()
        .find(|trial| trial.outcome.status == Status::Blocked);
    if let Some(Trial {
        device, outcome, ..
    }) = blocked.filter(|_| failed.is_empty())
    {
        let why = outcome.message.as_deref().unwrap_or_default();
        let how = if outcome.phase > Some(Phase::Setup) {
            " as it is written"
        } else {
            ""
        };
        return undecided(&format!("{device} cannot run the case{how}: {why}"));
    }
    match (families(&failed), families(&passed), doubts.first()) {
        (0, 0, _) => undecided("no driver could run it"),
        (0, ..) => Conclusion::NoFault,
        (.., Some(Diagnostic { line, message, .. })) => {
            let place = line
                .map(|line| format!(" at line {line}"))
                .unwrap_or_default();
            undecided(&format!(
                "Oclgrind suspects the kernel{place}, though that check has false alarms: {message}"
            ))
        }
        (1, 2.., _) => Conclusion::OddOneOut {
            drivers: failed.iter().map(|it| it.device.clone()).collect(),
        },
        (2.., 0, _) => undecided(
            "it fails on every driver, so look at the kernel and its expected values first",
        ),
        (2.., ..) => undecided(
            "drivers of several vendors fail and others pass; the specification has to decide",
        ),
        _ => undecided(&too_few_drivers(trials)),
    }
}

/// Suggests only those of the drivers that run anywhere which were not at hand.
fn too_few_drivers(trials: &[Trial]) -> String {
    let is_missing = |family: &Family| trials.iter().all(|trial| trial.family != *family);
    let anywhere = [
        Family::Pocl,
        Family::Oclgrind,
        Family::Rusticl,
        Family::IntelCpu,
    ];
    let missing = anywhere
        .into_iter()
        .filter(is_missing)
        .map(Family::name)
        .take(2)
        .join(" or ");
    let advice = if missing.is_empty() {
        "another"
    } else {
        &missing
    };
    format!(
        "too few drivers to compare, since two other families must pass; \
         install {advice}, or name more with --icd"
    )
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
                outcome: Outcome {
                    error,
                    log: Some(log.into()),
                    ..Outcome::bare(status)
                },
            }
        };
        conclude(&results.iter().map(trial).collect_vec(), Vec::new(), &[])
    }

    #[test]
    fn a_driver_is_blamed_only_against_two_other_families() {
        use Family::*;
        use Status::*;
        let blamed = Conclusion::OddOneOut {
            drivers: vec![Nvidia.name().into()],
        };
        assert_eq!(
            verdict(&[(Nvidia, Hang, ""), (Pocl, Pass, ""), (Oclgrind, Pass, "")]),
            blamed
        );
        for unclear in [
            &[(Nvidia, Fail, ""), (Pocl, Pass, ""), (Pocl, Pass, "")][..],
            &[
                (Nvidia, Fail, ""),
                (Rusticl, Fail, ""),
                (Pocl, Pass, ""),
                (Oclgrind, Pass, ""),
            ],
            &[(Pocl, Fail, "a.cl:3:1: error: no")],
            &[
                (
                    Pocl,
                    Fail,
                    "a.cl:3:1: error: use of type 'double' requires cl_khr_fp64 support",
                ),
                (Rusticl, Fail, "a.cl:3:1: error: no"),
            ],
        ] {
            assert!(
                matches!(verdict(unclear), Conclusion::Undecided { .. }),
                "{unclear:?}"
            );
        }
        let refused = [
            (Pocl, Fail, "error: a.cl:3:1: no"),
            (IntelCpu, Fail, "1:3:1: error: no"),
            (Nvidia, Pass, ""),
        ];
        assert!(matches!(
            verdict(&refused),
            Conclusion::InvalidKernel { .. }
        ));
    }

    #[test]
    fn nothing_is_concluded_from_a_trial_that_was_blocked() {
        use Family::*;
        use Status::*;
        let lost = "a.cl:1:10: error: 'lost.h' file not found";
        for blocked in [
            [(Pocl, Blocked, lost), (Rusticl, Blocked, lost)],
            [(Pocl, Fail, lost), (Rusticl, Blocked, lost)],
            [(Pocl, Pass, ""), (Nvidia, Blocked, "")],
        ] {
            assert!(
                matches!(verdict(&blocked), Conclusion::Undecided { .. }),
                "{blocked:?}"
            );
        }
        assert_eq!(
            verdict(&[(Pocl, Pass, ""), (Rusticl, Skip, lost)]),
            Conclusion::NoFault
        );
    }

    #[test]
    fn a_driver_that_was_just_used_is_not_suggested() {
        let found = verdict(&[
            (Family::Pocl, Status::Fail, ""),
            (Family::Oclgrind, Status::Pass, ""),
        ]);
        let Conclusion::Undecided { why } = found else {
            panic!("{found:?}")
        };
        assert!(
            why.contains("install Mesa rusticl") && !why.contains("PoCL"),
            "{why}"
        );
    }
}
