//! Decides whether a smaller Plan still shows the driver's fault, and has none of its own.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::{
    cautious_cuts::Safeguard,
    symptom::{Symptom, WrongLine},
};
use crate::{
    agent::{
        interrupt::Interrupted,
        investigating::oclgrind::{self, Checks},
        running::session::Session,
    },
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{
        Bytes, Mismatch, Outcome, Phase, Plan, Status,
        plan::{BuildMethod, ExpectedLog, ExpectedStdout, Step},
    },
};

/// A candidate that takes this many times as long as the original, and a few seconds more, is
/// taken not to end.
const MAX_SLOWDOWN: f64 = 4.0;
const SPARE_SECONDS: f64 = 2.0;

pub struct ReduceSessions<'a> {
    pub bad: Session<'a>,
    pub reference: Session<'a>,
    pub oclgrind: Option<Session<'a>>,
}

pub struct Oracle<'a> {
    drivers: ReduceSessions<'a>,
    /// This is what the original does on the bad driver.
    failure: Outcome,
    wrong_line: Option<WrongLine>,
    symptom_on_reference: Symptom,
    /// Oclgrind's check for uninitialised values does not work on every kernel.
    oclgrind_checks: Checks,
    /// The compilers said this of the original. Any other warning may be a new mistake.
    known_warnings: HashSet<String>,
    /// The reference and Oclgrind get this many seconds for a candidate.
    timeout: f64,
    /// If set, nothing reaches the bad driver that has not been seen to end elsewhere.
    asks_reference_first: bool,
}

impl<'a> Oracle<'a> {
    /// Runs the original everywhere, and refuses one that does not tell the two drivers apart.
    pub fn new(mut drivers: ReduceSessions<'a>, plan: &Plan, bad_is_gpu: bool) -> Result<Self> {
        let mut baseline = Vec::new();
        let mut oclgrind_checks = Checks::Reliable;
        if let Some(oclgrind) = &mut drivers.oclgrind {
            let on_oclgrind = run(oclgrind, &for_oclgrind(plan, Checks::Reliable), None)?;
            refuse_undefined_behaviour(&on_oclgrind)?;
            if is_clean(&on_oclgrind) {
                let stricter = for_oclgrind(plan, Checks::AlsoUninitialised);
                if is_clean(&run(oclgrind, &stricter, None)?) {
                    oclgrind_checks = Checks::AlsoUninitialised;
                }
            } else {
                drivers.oclgrind = None;
            }
            baseline.push(on_oclgrind);
        }

        let on_reference = run(&mut drivers.reference, plan, None)?;
        ensure!(
            on_reference.status == Status::Pass,
            "the case must pass on the reference driver, but its result there is {}. Are --icd and --reference-icd swapped?",
            describe(&on_reference)
        );
        let symptom_on_reference = Symptom::of(&on_reference);
        baseline.push(on_reference);

        let failure = run(&mut drivers.bad, plan, None)?;
        ensure!(
            failure.status.is_failure(),
            "the case must fail on the driver of --icd, but its result there is {}",
            describe(&failure)
        );

        let warnings = baseline.iter().flat_map(diagnostic::warnings);
        Ok(Self {
            wrong_line: WrongLine::of(&failure),
            symptom_on_reference,
            oclgrind_checks,
            known_warnings: warnings
                .map(|warning| warning.normalized_message())
                .collect(),
            timeout: SPARE_SECONDS + MAX_SLOWDOWN * longest_seconds(&baseline),
            asks_reference_first: bad_is_gpu
                || failure.status == Status::Hang
                || drivers.oclgrind.is_none(),
            drivers,
            failure,
        })
    }

    pub fn failure(&self) -> &Outcome {
        &self.failure
    }

    /// Whether Oclgrind sees each candidate run.
    pub fn has_oclgrind(&self) -> bool {
        self.drivers.oclgrind.is_some()
    }

    pub fn safeguard(&self) -> Safeguard {
        if self.has_oclgrind() {
            Safeguard::Oclgrind
        } else {
            Safeguard::Caution
        }
    }

    /// Returns the index of the first scalar that the bad driver gets wrong in the original.
    pub fn first_wrong_scalar(&self) -> Option<usize> {
        let Some(Mismatch::Values { first, .. }) = &self.failure.mismatch else {
            return None;
        };
        Some(first.first()?.index)
    }

    /// Returns the candidate, with the output that is expected of it now, if it shows the fault.
    pub fn test(&mut self, candidate: &Plan) -> Result<Option<Plan>, Interrupted> {
        if !self.satisfies_oclgrind(candidate)? {
            return Ok(None);
        }
        // Most candidates lose the fault, so asking the bad driver first saves asking the reference.
        if !self.asks_reference_first && !self.fails_as_the_original(candidate)? {
            return Ok(None);
        }
        let Some(plan) = self.passing_on_reference(candidate)? else {
            return Ok(None);
        };

        let is_known_to_fail = !self.asks_reference_first && plan == *candidate;
        if is_known_to_fail || self.fails_as_the_original(&plan)? {
            Ok(Some(plan))
        } else {
            Ok(None)
        }
    }

    pub fn holds_in_fresh_workers(&mut self, plan: &Plan) -> Result<bool, Interrupted> {
        self.drivers.bad.discard_worker();
        self.drivers.reference.discard_worker();
        if let Some(oclgrind) = &mut self.drivers.oclgrind {
            oclgrind.discard_worker();
        }
        if !self.satisfies_oclgrind(plan)? {
            return Ok(false);
        }
        let passes_unchanged = self.passing_on_reference(plan)?.as_ref() == Some(plan);
        Ok(passes_unchanged && self.fails_as_the_original(plan)?)
    }

    fn satisfies_oclgrind(&mut self, candidate: &Plan) -> Result<bool, Interrupted> {
        let Some(oclgrind) = &mut self.drivers.oclgrind else {
            return Ok(true);
        };
        let plan = for_oclgrind(candidate, self.oclgrind_checks);
        let on_oclgrind = run(oclgrind, &plan, Some(self.timeout))?;
        Ok(is_clean(&on_oclgrind) && !self.has_new_warning(&on_oclgrind))
    }

    fn fails_as_the_original(&mut self, plan: &Plan) -> Result<bool, Interrupted> {
        let outcome = run(&mut self.drivers.bad, plan, None)?;
        if let Some(wrong_line) = &self.wrong_line
            && let Some(Mismatch::Stdout { actual, .. }) = &outcome.mismatch
            && !wrong_line.is_wrong_in(actual)
        {
            return Ok(false);
        }
        Ok(Symptom::of(&outcome) == Symptom::of(&self.failure))
    }

    /// Returns the candidate if it passes on the reference. Where it prints fewer lines than the
    /// original, but still the one that matters, it expects the reference's output from now on.
    fn passing_on_reference(&mut self, candidate: &Plan) -> Result<Option<Plan>, Interrupted> {
        let outcome = run(&mut self.drivers.reference, candidate, Some(self.timeout))?;
        if self.has_new_warning(&outcome) {
            return Ok(None);
        }

        let mut plan = candidate.clone();
        if let Some(wrong_line) = &self.wrong_line
            && let Some(Mismatch::Stdout { actual, .. }) = &outcome.mismatch
            && wrong_line.is_right_in(actual)
            && let Some(expected) = only_expected_stdout(&mut plan)
        {
            expected.any_of = vec![actual.as_str().into()];
        } else if Symptom::of(&outcome) != self.symptom_on_reference {
            return Ok(None);
        }
        Ok(Some(plan))
    }

    /// Cuts leave names unused all the time, and that does no harm.
    fn has_new_warning(&self, outcome: &Outcome) -> bool {
        diagnostic::warnings(outcome)
            .iter()
            .filter(|warning| !warning.message.contains("unused"))
            .any(|warning| !self.known_warnings.contains(&warning.normalized_message()))
    }
}

/// Without a timeout, the Plan's own applies.
fn run(session: &mut Session, plan: &Plan, timeout: Option<f64>) -> Result<Outcome, Interrupted> {
    let plan = Plan {
        timeout: timeout.or(plan.timeout),
        ..plan.clone()
    };
    Ok(session.attempt(&plan)?.attempt.outcome)
}

/// Returns the Plan without its comparisons, so that Oclgrind sees every launch.
fn for_oclgrind(plan: &Plan, checks: Checks) -> Plan {
    let mut plan = oclgrind::with_checks(plan, checks);
    // The compiler sees an unset variable also in code that no launch reaches, but only if asked.
    if plan.build.via != BuildMethod::Spirv {
        let line = plan.build.lines_before + 1;
        let pragma =
            format!("#pragma clang diagnostic warning \"-Wuninitialized\"\n#line {line}\n");
        plan.build.source = Bytes([pragma.as_bytes(), &plan.build.source].concat());
    }
    plan.build.expected_log = ExpectedLog::default();
    plan.steps
        .retain(|step| !matches!(step, Step::Check { .. }));
    plan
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

/// Oclgrind has bugs of its own, so wrong values there do not count. It only has to get to the end.
fn is_clean(on_oclgrind: &Outcome) -> bool {
    let has_wrong_values =
        on_oclgrind.status == Status::Fail && on_oclgrind.phase == Some(Phase::Check);
    let got_to_the_end = on_oclgrind.status == Status::Pass || has_wrong_values;
    got_to_the_end && diagnostic::undefined_behaviour(on_oclgrind).is_empty()
}

fn longest_seconds(outcomes: &[Outcome]) -> f64 {
    outcomes
        .iter()
        .filter(|outcome| outcome.status != Status::Hang)
        .filter_map(|outcome| outcome.seconds)
        .max_by(f64::total_cmp)
        .unwrap_or(0.0)
}

/// Returns `None` unless exactly one launch has its output compared.
fn only_expected_stdout(plan: &mut Plan) -> Option<&mut ExpectedStdout> {
    let expected_outputs = plan.steps.iter_mut().filter_map(|step| match step {
        Step::Launch(launch) => launch.stdout.as_mut(),
        _ => None,
    });
    expected_outputs.exactly_one().ok()
}

fn describe(outcome: &Outcome) -> String {
    match &outcome.message {
        Some(message) => format!("{} ({message})", outcome.status),
        None => outcome.status.to_string(),
    }
}
