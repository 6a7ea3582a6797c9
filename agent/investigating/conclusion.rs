//! Decides from the trials of one case whether the kernel or a driver is at fault.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use crate::{
    agent::drivers::release::InstallableFamily,
    analysis::{
        logs::diagnostic::{self, Diagnostic},
        vendors::Family,
    },
    model::{Outcome, Phase, Status},
};

const MAX_LISTED_PROBLEMS: usize = 10;
/// These drivers need no GPU, so anybody can install them for a comparison.
const FAMILIES_THAT_RUN_ANYWHERE: [InstallableFamily; 4] = [
    InstallableFamily::Pocl,
    InstallableFamily::Oclgrind,
    InstallableFamily::IntelCpu,
    InstallableFamily::Rusticl,
];
const MAX_SUGGESTED_FAMILIES: usize = 2;

/// The confirmed outcome of the case on one device.
pub struct Trial {
    pub device: String,
    pub family: Family,
    pub outcome: Outcome,
}

impl Trial {
    /// A trial that was blocked or skipped says nothing about the kernel, whatever its log holds.
    pub fn has_verdict(&self) -> bool {
        self.outcome.status.is_verdict()
    }

    pub fn has_failed(&self) -> bool {
        self.outcome.status.is_failure()
    }
}

#[derive(Default)]
pub struct OclgrindFindings {
    /// These come from the checks that can be relied on.
    pub undefined_behaviour: Vec<Diagnostic>,
    /// These come from the check for uninitialised values, which has false alarms.
    pub suspicions: Vec<Diagnostic>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "conclusion", rename_all = "kebab-case")]
pub enum Conclusion {
    InvalidKernel {
        /// This names Oclgrind, or the families whose compilers refuse the kernel.
        #[serde(rename = "by")]
        according_to: String,
        problems: Vec<Diagnostic>,
    },
    /// Drivers of one family fail, and those of at least two pass. The failing family may be one of
    /// the two, through another version.
    OddOneOut {
        drivers: Vec<String>,
    },
    NoFault,
    Undecided {
        #[serde(rename = "why")]
        reason: String,
    },
}

impl Conclusion {
    pub fn undecided(reason: impl Into<String>) -> Self {
        Self::Undecided {
            reason: reason.into(),
        }
    }

    fn invalid_kernel(according_to: String, problems: Vec<Diagnostic>) -> Self {
        let problems = problems
            .into_iter()
            .unique_by(|problem| (problem.line, problem.normalized_message()))
            .take(MAX_LISTED_PROBLEMS)
            .collect();
        Self::InvalidKernel {
            according_to,
            problems,
        }
    }
}

pub fn conclude(trials: &[Trial], findings: OclgrindFindings) -> Conclusion {
    let has_verdict_from_oclgrind = trials
        .iter()
        .any(|trial| trial.family == Family::Oclgrind && trial.has_verdict());
    if has_verdict_from_oclgrind && !findings.undefined_behaviour.is_empty() {
        return Conclusion::invalid_kernel("Oclgrind".into(), findings.undefined_behaviour);
    }
    if let Some(conclusion) = conclude_from_compile_errors(trials) {
        return conclusion;
    }
    if !trials.iter().any(Trial::has_failed) {
        return conclude_without_failures(trials);
    }
    if let Some(suspicion) = findings.suspicions.first() {
        return Conclusion::undecided(describe_suspicion(suspicion));
    }
    conclude_from_majority(trials)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Location {
    file: Option<String>,
    line: Option<usize>,
}

struct CompileError {
    family: Family,
    diagnostic: Diagnostic,
}

/// Compilers of two families that refuse the same line are not both wrong.
fn conclude_from_compile_errors(trials: &[Trial]) -> Option<Conclusion> {
    let mut families = Vec::new();
    let mut problems = Vec::new();
    for errors in compile_errors_by_location(trials).into_values() {
        let is_from_one_family = errors.iter().map(|error| error.family).all_equal();
        if !is_from_one_family {
            families.extend(errors.iter().map(|error| error.family.name()));
            problems.push(errors[0].diagnostic.clone());
        }
    }

    if problems.is_empty() {
        return None;
    }
    let according_to = families.into_iter().unique().join(", ");
    Some(Conclusion::invalid_kernel(according_to, problems))
}

/// Leaves out the errors that only say that a device lacks an optional feature.
fn compile_errors_by_location(trials: &[Trial]) -> BTreeMap<Location, Vec<CompileError>> {
    let mut errors: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for trial in trials {
        if !trial.has_verdict() || trial.outcome.error.is_none() {
            continue;
        }
        for diagnostic in diagnostic::errors(&trial.outcome) {
            if diagnostic.names_a_missing_feature() {
                continue;
            }
            let location = Location {
                file: diagnostic.file.clone(),
                line: diagnostic.line,
            };
            errors.entry(location).or_default().push(CompileError {
                family: trial.family,
                diagnostic,
            });
        }
    }
    errors
}

/// A driver on which the case was blocked might have failed, so one of those prevents an all-clear.
fn conclude_without_failures(trials: &[Trial]) -> Conclusion {
    let blocked = trials
        .iter()
        .find(|trial| trial.outcome.status == Status::Blocked);
    if let Some(trial) = blocked {
        Conclusion::undecided(describe_blocked_trial(trial))
    } else if trials.iter().any(Trial::has_verdict) {
        Conclusion::NoFault
    } else {
        Conclusion::undecided("no driver could run it")
    }
}

/// Counts families and not drivers, since versions of one driver share their bugs.
fn conclude_from_majority(trials: &[Trial]) -> Conclusion {
    let (failed, passed): (Vec<&Trial>, Vec<&Trial>) = trials
        .iter()
        .filter(|trial| trial.has_verdict())
        .partition(|trial| trial.has_failed());
    let failing_families = count_families(&failed);
    let passing_families = count_families(&passed);

    match (failing_families, passing_families) {
        (1, 2..) => Conclusion::OddOneOut {
            drivers: failed.iter().map(|trial| trial.device.clone()).collect(),
        },
        (2.., 0) => Conclusion::undecided(
            "it fails on every driver, so look at the kernel and its expected values first",
        ),
        (2.., 1..) => Conclusion::undecided(
            "drivers of several vendors fail and others pass; the specification has to decide",
        ),
        _ => Conclusion::undecided(describe_too_few_drivers(trials)),
    }
}

fn count_families(trials: &[&Trial]) -> usize {
    trials.iter().map(|trial| trial.family).unique().count()
}

fn describe_blocked_trial(trial: &Trial) -> String {
    let device = &trial.device;
    let reason = trial.outcome.message.as_deref().unwrap_or_default();
    if trial.outcome.phase > Some(Phase::Setup) {
        format!("{device} cannot run the case as it is written: {reason}")
    } else {
        format!("{device} cannot run the case: {reason}")
    }
}

fn describe_suspicion(suspicion: &Diagnostic) -> String {
    let at_line = match suspicion.line {
        Some(line) => format!(" at line {line}"),
        None => String::new(),
    };
    format!(
        "Oclgrind suspects the kernel{at_line}, though that check has false alarms: {}",
        suspicion.message
    )
}

/// Suggests only drivers that were not tried.
fn describe_too_few_drivers(trials: &[Trial]) -> String {
    let was_tried = |family: Family| trials.iter().any(|trial| trial.family == family);
    let untried = FAMILIES_THAT_RUN_ANYWHERE
        .into_iter()
        .filter(|family| !was_tried(family.family()));
    let advice = match untried.take(MAX_SUGGESTED_FAMILIES).join(" ").as_str() {
        "" => "name more with --icd or --with".to_owned(),
        families => format!("`clmatrix drivers install {families}` gets more"),
    };
    format!("too few drivers to compare, since drivers of two families must pass; {advice}")
}

#[cfg(test)]
mod tests {
    use Family::{IntelCpu, Nvidia, Oclgrind, Pocl, Rusticl};
    use Status::{Blocked, Fail, Hang, Pass, Skip};

    use super::*;

    fn trial(family: Family, status: Status) -> Trial {
        Trial {
            device: family.name().into(),
            family,
            outcome: Outcome::from_status(status),
        }
    }

    fn failed_build(family: Family, status: Status, log: &str) -> Trial {
        let mut trial = trial(family, status);
        trial.outcome.error = Some("CL_BUILD_PROGRAM_FAILURE".into());
        trial.outcome.log = Some(log.into());
        trial
    }

    fn conclusion_of(trials: &[Trial]) -> Conclusion {
        conclude(trials, OclgrindFindings::default())
    }

    #[track_caller]
    fn assert_undecided(trials: &[Trial]) {
        let conclusion = conclusion_of(trials);
        assert!(
            matches!(conclusion, Conclusion::Undecided { .. }),
            "{conclusion:?}"
        );
    }

    #[test]
    fn a_driver_is_blamed_only_against_two_other_families() {
        assert_eq!(
            conclusion_of(&[
                trial(Nvidia, Hang),
                trial(Pocl, Pass),
                trial(Oclgrind, Pass)
            ]),
            Conclusion::OddOneOut {
                drivers: vec![Nvidia.name().into()]
            }
        );
        assert_undecided(&[trial(Nvidia, Fail), trial(Pocl, Pass), trial(Pocl, Pass)]);
        assert_undecided(&[
            trial(Nvidia, Fail),
            trial(Rusticl, Fail),
            trial(Pocl, Pass),
            trial(Oclgrind, Pass),
        ]);
    }

    #[test]
    fn a_kernel_is_invalid_only_if_two_families_refuse_the_same_line() {
        let error = "a.cl:3:1: error: no";
        let missing_feature = "a.cl:3:1: error: use of type 'double' requires cl_khr_fp64 support";
        assert_undecided(&[failed_build(Pocl, Fail, error)]);
        assert_undecided(&[
            failed_build(Pocl, Fail, missing_feature),
            failed_build(Rusticl, Fail, error),
        ]);

        let conclusion = conclusion_of(&[
            failed_build(Pocl, Fail, "error: a.cl:3:1: no"),
            failed_build(IntelCpu, Fail, "1:3:1: error: no"),
            trial(Nvidia, Pass),
        ]);
        assert!(matches!(conclusion, Conclusion::InvalidKernel { .. }));
    }

    #[test]
    fn nothing_is_concluded_from_a_trial_that_was_blocked() {
        let missing_header = "a.cl:1:10: error: 'lost.h' file not found";
        assert_undecided(&[
            failed_build(Pocl, Blocked, missing_header),
            failed_build(Rusticl, Blocked, missing_header),
        ]);
        assert_undecided(&[
            failed_build(Pocl, Fail, missing_header),
            failed_build(Rusticl, Blocked, missing_header),
        ]);
        assert_undecided(&[trial(Pocl, Pass), trial(Nvidia, Blocked)]);

        let skipped = failed_build(Rusticl, Skip, missing_header);
        assert_eq!(
            conclusion_of(&[trial(Pocl, Pass), skipped]),
            Conclusion::NoFault
        );
    }

    #[test]
    fn a_driver_that_was_just_used_is_not_suggested() {
        let conclusion = conclusion_of(&[trial(Pocl, Fail), trial(Oclgrind, Pass)]);
        let Conclusion::Undecided { reason } = conclusion else {
            panic!("{conclusion:?}")
        };
        assert!(
            reason.contains("drivers install intel-cpu rusticl"),
            "{reason}"
        );
        assert!(!reason.contains("PoCL"), "{reason}");
    }
}
