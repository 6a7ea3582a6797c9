//! Runs the original on every driver, and settles what the oracle demands of a candidate.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};

use super::{
    differences::{self, Comparison},
    drivers::{self, Drivers},
    oracle::{Oracle, Watch, WrongValues, seconds_to_end},
    scrutiny::{self, Scrutiny},
    symptom::{Symptom, WrongLine, has_wrong_values, is_stray_access},
};
use crate::{
    agent::running::session::Session,
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{Outcome, Plan, Status},
};

/// Oclgrind may take one in this many parts of the time that is left, to look at a case.
const OCLGRIND_TIME_PARTS: u32 = 5;

/// A case that has been seen to fail on one driver and to pass on the reference.
pub struct Baseline {
    pub(super) oracle: Oracle,
    pub(super) is_oclgrind_too_slow: bool,
    /// New workers of the two drivers took this long to start and to run the case.
    pub(super) fresh_run_time: Duration,
}

impl Baseline {
    /// Fails unless the Plan tells the two drivers apart.
    pub fn measure(drivers: &mut Drivers, plan: &Plan, deadline: Instant) -> Result<Self> {
        let examination = match &mut drivers.oclgrind {
            Some(oclgrind) => examine(oclgrind, plan, deadline)?,
            None => Examination::default(),
        };

        drivers.cut_off_at(deadline);
        let ensure_time = || {
            ensure!(
                Instant::now() < deadline,
                "the time was up before the case had run once on each driver; --budget gives more"
            );
            Ok(())
        };
        let started = Instant::now();
        let on_reference = drivers::run(&mut drivers.reference, plan, None)?;
        ensure_time()?;
        ensure!(
            on_reference.status == Status::Pass,
            "the case must pass on the reference driver, but its result there is {}. Are --icd and --reference-icd swapped?",
            describe(&on_reference)
        );
        let failure = drivers::run(&mut drivers.bad, plan, None)?;
        ensure_time()?;
        ensure!(
            failure.status.is_failure(),
            "the case must fail on the driver of --icd, but its result there is {}",
            describe(&failure)
        );
        let fresh_run_time = started.elapsed();

        let mut known_warnings = examination.warnings;
        known_warnings.extend(warnings(&on_reference));
        let oracle = Oracle {
            wrong_line: WrongLine::of(&failure),
            wrong_values: wrong_values(drivers, plan, &failure)?,
            symptom_on_reference: Symptom::of(&on_reference),
            watch: examination.watch,
            known_warnings,
            seconds: examination
                .seconds
                .max(seconds_to_end(&on_reference))
                .max(seconds_to_end(&failure)),
            failure,
            needs_fresh_workers: false,
        };
        Ok(Self {
            oracle,
            is_oclgrind_too_slow: examination.is_too_slow,
            fresh_run_time,
        })
    }

    pub fn failure(&self) -> &Outcome {
        &self.oracle.failure
    }

    pub fn is_watched_by_oclgrind(&self) -> bool {
        self.oracle.watch.is_some()
    }
}

fn wrong_values(
    drivers: &mut Drivers,
    plan: &Plan,
    failure: &Outcome,
) -> Result<Option<WrongValues>> {
    if drivers.oclgrind.is_none() || !(has_wrong_values(failure) || is_stray_access(failure)) {
        return Ok(None);
    }
    let Some(right) = differences::expected_contents(plan).filter(|right| !right.is_empty()) else {
        return Ok(None);
    };

    let second_try = drivers::read(&mut drivers.bad, plan, None)?;
    let comparison = Comparison {
        plan,
        right: &right,
        other: &second_try.contents,
    };
    let may_crash = is_stray_access(failure) || is_stray_access(&second_try.outcome);
    let distance = match comparison.gross_difference(0.0) {
        Some(difference) => difference.distance,
        None if may_crash => 0.0,
        None => return Ok(None),
    };
    Ok(Some(WrongValues {
        distance,
        expects_special_floats: differences::has_special_floats(plan, &right),
        may_crash,
    }))
}

/// What Oclgrind can do with a case.
#[derive(Default)]
pub struct Examination {
    pub watch: Option<Watch>,
    pub is_too_slow: bool,
    pub warnings: HashSet<String>,
    pub seconds: f64,
}

/// Finds the strictest scrutiny under which the Plan is clean. Fails if it is sure to be invalid.
pub fn examine(oclgrind: &mut Session, plan: &Plan, deadline: Instant) -> Result<Examination> {
    let time_limit = deadline.saturating_duration_since(Instant::now()) / OCLGRIND_TIME_PARTS;
    let mut examination = Examination::default();
    for scrutiny in Scrutiny::STRICTEST_FIRST {
        let cutoff = Instant::now() + time_limit;
        oclgrind.cutoff = Some(cutoff);
        let reading = scrutiny.watch(oclgrind, plan, None)?;
        let outcome = &reading.outcome;
        examination.warnings.extend(warnings(outcome));

        if scrutiny::is_clean(outcome) {
            let has_right_values = differences::expected_contents(plan).is_some_and(|right| {
                let other = &reading.contents;
                Comparison {
                    plan,
                    right: &right,
                    other,
                }
                .agrees()
            });
            examination.watch = Some(Watch {
                scrutiny,
                has_right_values,
            });
            examination.seconds = seconds_to_end(outcome);
            break;
        }
        if scrutiny == Scrutiny::Addresses {
            refuse_undefined_behaviour(outcome)?;
        }
        let has_findings = !diagnostic::undefined_behaviour(outcome).is_empty();
        if !has_findings && (outcome.status == Status::Hang || Instant::now() >= cutoff) {
            examination.is_too_slow = true;
            break;
        }
    }
    Ok(examination)
}

fn warnings(outcome: &Outcome) -> impl Iterator<Item = String> {
    let warnings = diagnostic::warnings(outcome).into_iter();
    warnings.map(|warning| warning.normalized_message())
}

fn refuse_undefined_behaviour(on_oclgrind: &Outcome) -> Result<()> {
    let findings = diagnostic::undefined_behaviour(on_oclgrind);
    let Some(Diagnostic { line, message, .. }) = findings.first() else {
        return Ok(());
    };
    let place = match line {
        Some(line) => format!(" at line {line}"),
        None => String::new(),
    };
    bail!(
        "Oclgrind finds undefined behaviour{place}: {message}. Mend that first, or pass --no-oclgrind"
    )
}

fn describe(outcome: &Outcome) -> String {
    match &outcome.message {
        Some(message) => format!("{} ({message})", outcome.status),
        None => outcome.status.to_string(),
    }
}
