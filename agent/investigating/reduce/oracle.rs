//! Decides whether a smaller Plan still shows the driver's fault, and has none of its own.

use std::collections::HashSet;

use itertools::Itertools;

use super::{
    differences::{self, Comparison, GrossDifference},
    drivers::{self, Drivers},
    scrutiny::{self, Scrutiny},
    symptom::{Symptom, WrongLine, has_wrong_values, is_stray_access},
};
use crate::{
    agent::interrupt::Interrupted,
    analysis::logs::diagnostic,
    model::{
        Mismatch, Outcome, Plan, Status,
        plan::{ExpectedStdout, RawBytes, Step},
    },
};

/// A candidate that takes this many times as long as the last good one, and a few seconds more, is
/// taken not to end.
const MAX_SLOWDOWN: f64 = 4.0;
const SPARE_SECONDS: f64 = 2.0;

pub struct Oracle {
    /// This is what the original does on the bad driver.
    pub failure: Outcome,
    pub wrong_line: Option<WrongLine>,
    /// This is set if the original's values are wrong beyond all rounding, or it dies of a bad address.
    pub wrong_values: Option<WrongValues>,
    pub symptom_on_reference: Symptom,
    /// This is set while Oclgrind can run the case.
    pub watch: Option<Watch>,
    /// The compilers said this of the original. Any other warning may be a new mistake.
    pub known_warnings: HashSet<String>,
    /// The slowest driver took this long for the smallest case so far.
    pub seconds: f64,
    /// A used worker of the bad driver has shown a fault that a fresh one does not.
    pub needs_fresh_workers: bool,
}

#[derive(Clone, Copy)]
pub struct WrongValues {
    pub distance: f64,
    pub expects_special_floats: bool,
    /// The original has died of a bad address. Whether miscompiled code dies of one or goes on with
    /// wrong values depends on what lies there, so both count as this fault.
    pub may_crash: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Watch {
    pub scrutiny: Scrutiny,
    /// Oclgrind has bugs of its own, so it does not compute the right values of every kernel.
    pub has_right_values: bool,
}

impl Watch {
    pub const CLOSEST: Self = Self {
        scrutiny: Scrutiny::EqualWrites,
        has_right_values: true,
    };
}

/// A candidate that shows the fault.
pub struct Accepted {
    /// It expects what the reference has computed and printed.
    pub plan: Plan,
    pub evidence: Evidence,
    /// The slowest driver took this long.
    pub seconds: f64,
}

/// How a candidate has shown the fault.
#[derive(Clone, Copy)]
pub enum Evidence {
    /// It fails as the original does, with the values that the original expects.
    SameFailure,
    /// Its values come from the reference, and the bad driver's are far from those.
    Difference(GrossDifference),
    /// Its values come from the reference, and the bad driver dies of a bad address.
    StrayAccess,
}

impl Oracle {
    /// Returns whether this Plan's checks will expect whatever the reference computes.
    pub fn takes_values_from_reference(&self, plan: &Plan) -> bool {
        self.wrong_values.is_some()
            && self.watch.is_some()
            && differences::has_one_right_answer(plan)
    }

    pub fn test(
        &self,
        drivers: &mut Drivers,
        candidate: &Plan,
    ) -> Result<Option<Accepted>, Interrupted> {
        if self.needs_fresh_workers {
            drivers.bad.discard_worker();
        }
        let mut trial = Trial::new(
            self,
            drivers,
            Some(SPARE_SECONDS + MAX_SLOWDOWN * self.seconds),
        );
        let verdict = match self.wrong_values {
            Some(original) if self.takes_values_from_reference(candidate) => {
                trial.with_reference_values(candidate, original)
            }
            _ => trial.with_own_values(candidate),
        };
        match verdict {
            Ok(accepted) => Ok(Some(accepted)),
            Err(Halt::Rejected) => Ok(None),
            Err(Halt::Interrupted(interrupted)) => Err(interrupted),
        }
    }

    /// Runs the Plan as a user will: in new processes, and with its own values and timeout.
    pub fn holds_in_fresh_workers(
        &self,
        drivers: &mut Drivers,
        plan: &Plan,
    ) -> Result<bool, Interrupted> {
        drivers.discard_workers();
        match Trial::new(self, drivers, None).with_own_values(plan) {
            Ok(accepted) => Ok(accepted.plan == *plan),
            Err(Halt::Rejected) => Ok(false),
            Err(Halt::Interrupted(interrupted)) => Err(interrupted),
        }
    }

    /// Cuts leave names unused all the time, and that does no harm.
    fn has_new_warning(&self, outcome: &Outcome) -> bool {
        diagnostic::warnings(outcome)
            .iter()
            .filter(|warning| {
                !warning.message.contains("unused") && !warning.message.contains("not used")
            })
            .any(|warning| !self.known_warnings.contains(&warning.normalized_message()))
    }
}

/// Why a trial ends early.
enum Halt {
    Rejected,
    Interrupted(Interrupted),
}

impl From<Interrupted> for Halt {
    fn from(interrupted: Interrupted) -> Self {
        Self::Interrupted(interrupted)
    }
}

fn require(condition: bool) -> Result<(), Halt> {
    if condition {
        Ok(())
    } else {
        Err(Halt::Rejected)
    }
}

/// One candidate's way through the drivers. Oclgrind comes first, since it compiles fastest.
struct Trial<'a, 'drivers> {
    oracle: &'a Oracle,
    drivers: &'a mut Drivers<'drivers>,
    timeout: Option<f64>,
    longest_seconds: f64,
}

impl<'a, 'drivers> Trial<'a, 'drivers> {
    fn new(oracle: &'a Oracle, drivers: &'a mut Drivers<'drivers>, timeout: Option<f64>) -> Self {
        Self {
            oracle,
            drivers,
            timeout,
            longest_seconds: 0.0,
        }
    }

    /// Most candidates lose the fault, so asking the bad driver first saves asking the reference.
    /// But nothing reaches a GPU, or a driver that hangs, before it has been seen to end elsewhere.
    fn may_ask_bad_driver_first(&self) -> bool {
        self.oracle.watch.is_some()
            && !self.drivers.bad.device.is_gpu()
            && self.oracle.failure.status != Status::Hang
    }

    fn with_reference_values(
        &mut self,
        candidate: &Plan,
        original: WrongValues,
    ) -> Result<Accepted, Halt> {
        let compare = |right, other| Comparison {
            plan: candidate,
            right,
            other,
        };
        let evidence = |right, wrong| match wrong {
            Some(wrong) => compare(right, wrong)
                .gross_difference(original.distance)
                .map(Evidence::Difference)
                .ok_or(Halt::Rejected),
            None => Ok(Evidence::StrayAccess),
        };
        require(differences::expected_values(candidate).next().is_some())?;
        let simulated = self.watch(candidate)?;
        let trusts_oclgrind = self
            .oracle
            .watch
            .is_some_and(|watch| watch.has_right_values);

        let wrong;
        let right;
        if trusts_oclgrind && self.may_ask_bad_driver_first() {
            wrong = self.values_on_bad_driver(candidate, original)?;
            evidence(&simulated, wrong.as_deref())?;
            right = self.values_on_reference(candidate)?;
        } else {
            right = self.values_on_reference(candidate)?;
            wrong = self.values_on_bad_driver(candidate, original)?;
        }

        require(!trusts_oclgrind || compare(&right, &simulated).agrees())?;
        require(
            original.expects_special_floats || !differences::has_special_floats(candidate, &right),
        )?;
        Ok(Accepted {
            evidence: evidence(&right, wrong.as_deref())?,
            plan: candidate.expecting(&right),
            seconds: self.longest_seconds,
        })
    }

    fn with_own_values(&mut self, candidate: &Plan) -> Result<Accepted, Halt> {
        self.watch(candidate)?;
        let asks_bad_driver_first = self.may_ask_bad_driver_first();
        if asks_bad_driver_first {
            self.require_the_failure(candidate)?;
        }
        let plan = self.passing_on_reference(candidate)?;
        if !asks_bad_driver_first || plan != *candidate {
            self.require_the_failure(&plan)?;
        }
        Ok(Accepted {
            plan,
            evidence: Evidence::SameFailure,
            seconds: self.longest_seconds,
        })
    }

    /// Requires that Oclgrind finds nothing, and returns the values that it has computed.
    fn watch(&mut self, candidate: &Plan) -> Result<Vec<RawBytes>, Halt> {
        let (Some(watch), Some(oclgrind)) = (self.oracle.watch, &mut self.drivers.oclgrind) else {
            return Ok(Vec::new());
        };
        let reading = watch.scrutiny.watch(oclgrind, candidate, self.timeout)?;
        self.note_time(&reading.outcome);
        require(
            scrutiny::is_clean(&reading.outcome) && !self.oracle.has_new_warning(&reading.outcome),
        )?;
        Ok(reading.contents)
    }

    /// Returns `None` after a crash that counts as the fault.
    fn values_on_bad_driver(
        &mut self,
        candidate: &Plan,
        original: WrongValues,
    ) -> Result<Option<Vec<RawBytes>>, Halt> {
        let reading = drivers::read(&mut self.drivers.bad, candidate, self.timeout)?;
        self.note_time(&reading.outcome);
        if original.may_crash && is_stray_access(&reading.outcome) {
            return Ok(None);
        }
        require(reading.outcome.status == Status::Pass)?;
        Ok(Some(reading.contents))
    }

    fn values_on_reference(&mut self, candidate: &Plan) -> Result<Vec<RawBytes>, Halt> {
        let reading = drivers::read(&mut self.drivers.reference, candidate, self.timeout)?;
        self.note_time(&reading.outcome);
        require(
            reading.outcome.status == Status::Pass
                && !self.oracle.has_new_warning(&reading.outcome),
        )?;
        Ok(reading.contents)
    }

    fn require_the_failure(&mut self, plan: &Plan) -> Result<(), Halt> {
        // Only the case's own timeout tells a hang.
        let timeout = match self.oracle.failure.status {
            Status::Hang => None,
            _ => self.timeout,
        };
        let outcome = drivers::run(&mut self.drivers.bad, plan, timeout)?;
        self.note_time(&outcome);
        if let Some(wrong_line) = &self.oracle.wrong_line
            && let Some(Mismatch::Stdout { actual, .. }) = &outcome.mismatch
        {
            require(wrong_line.is_wrong_in(actual))?;
        }
        let may_crash = self
            .oracle
            .wrong_values
            .is_some_and(|fault| fault.may_crash);
        if may_crash && self.oracle.takes_values_from_reference(plan) {
            return require(is_stray_access(&outcome) || has_wrong_values(&outcome));
        }
        require(Symptom::of(&outcome) == Symptom::of(&self.oracle.failure))
    }

    /// Returns the candidate if it passes on the reference. Where it prints fewer lines than the
    /// original, but still the one that matters, it expects the reference's output from now on.
    fn passing_on_reference(&mut self, candidate: &Plan) -> Result<Plan, Halt> {
        let outcome = drivers::run(&mut self.drivers.reference, candidate, self.timeout)?;
        self.note_time(&outcome);
        require(!self.oracle.has_new_warning(&outcome))?;

        let mut plan = candidate.clone();
        if let Some(wrong_line) = &self.oracle.wrong_line
            && let Some(Mismatch::Stdout { actual, .. }) = &outcome.mismatch
            && wrong_line.is_right_in(actual)
            && let Some(expected) = only_expected_stdout(&mut plan)
        {
            expected.any_of = vec![actual.as_str().into()];
        } else {
            require(Symptom::of(&outcome) == self.oracle.symptom_on_reference)?;
        }
        Ok(plan)
    }

    fn note_time(&mut self, outcome: &Outcome) {
        self.longest_seconds = self.longest_seconds.max(seconds_to_end(outcome));
    }
}

/// An attempt that did not end says nothing about how long one takes.
pub fn seconds_to_end(outcome: &Outcome) -> f64 {
    match outcome.status {
        Status::Hang | Status::Blocked => 0.0,
        _ => outcome.seconds.unwrap_or(0.0),
    }
}

/// Returns `None` unless exactly one launch has its output compared.
fn only_expected_stdout(plan: &mut Plan) -> Option<&mut ExpectedStdout> {
    let expected_outputs = plan.steps.iter_mut().filter_map(|step| match step {
        Step::Launch(launch) => launch.stdout.as_mut(),
        _ => None,
    });
    expected_outputs.exactly_one().ok()
}
