//! Runs a launch by itself, on the subject and on a reference.

use anyhow::Result;

use super::{
    difference::{self, Arithmetic, Difference},
    printing,
    testbed::Testbed,
};
use crate::{
    agent::capturing,
    model::{Outcome, Phase, Plan, Status, plan::RawBytes},
};

/// A launch hangs if it takes this many times as long as on the reference, and some seconds more.
const MAX_SLOWDOWN: f64 = 20.0;
const SPARE_SECONDS: f64 = 8.0;

/// How to compare the variants of one launch.
#[derive(Clone, Copy)]
pub struct Comparer {
    pub reference: usize,
    pub arithmetic: Arithmetic,
}

pub enum Comparison {
    /// The subject agrees with the reference, rounding aside.
    Agrees,
    Differs(Box<Disagreement>),
    /// The device with this index gave no verdict, or the reference has failed.
    Impossible {
        device_index: usize,
        outcome: Box<Outcome>,
    },
}

pub struct Disagreement {
    /// This expects the reference's values, and has a timeout that fits the reference's time.
    pub case: Plan,
    pub expected: Vec<RawBytes>,
    pub symptom: Symptom,
}

pub enum Symptom {
    WrongValues { count: usize },
    Failure(Box<Outcome>),
}

impl Comparer {
    /// The subject gets a fresh process, so that no earlier launch can be the cause.
    pub fn compare(self, testbed: &mut Testbed, plan: &Plan) -> Result<Comparison> {
        let impossible = |device_index, outcome| Comparison::Impossible {
            device_index,
            outcome: Box::new(outcome),
        };
        let mut plan = plan.clone();
        printing::expect_output(&mut plan, None);
        let on_reference = testbed.read_memory(self.reference, &plan)?;
        if on_reference.outcome.status != Status::Pass {
            return Ok(impossible(self.reference, on_reference.outcome));
        }

        let expected = on_reference.contents;
        let mut case = plan.expecting(&expected);
        capturing::find_floats_among_bytes(&mut case);
        difference::limit_tolerances(&mut case);
        let output = printing::comparable_output(&plan, &on_reference.outcome);
        printing::expect_output(&mut case, output);
        let seconds = on_reference.outcome.seconds.unwrap_or_default();
        case.timeout = Some((SPARE_SECONDS + MAX_SLOWDOWN * seconds).ceil());
        let mut on_subject = testbed.with_session(testbed.subject, |session| {
            session.discard_worker();
            Ok(session.read_memory(&case)?)
        })?;

        if printing::differs_only_by_rounding(&on_subject.outcome) {
            printing::expect_output(&mut case, None);
            on_subject = testbed.read_memory(testbed.subject, &case)?;
        }

        let status = on_subject.outcome.status;
        if status != Status::Hang {
            case.timeout = None;
        }
        // A slow compiler is no hang of the launch.
        let is_late_build =
            status == Status::Hang && on_subject.outcome.phase == Some(Phase::Build);
        let symptom = if status == Status::Pass {
            match self.count_wrong(&case, &expected, &on_subject.contents) {
                0 => return Ok(Comparison::Agrees),
                count => Symptom::WrongValues { count },
            }
        } else if status.is_failure() && !is_late_build {
            Symptom::Failure(Box::new(on_subject.outcome))
        } else {
            return Ok(impossible(testbed.subject, on_subject.outcome));
        };
        Ok(Comparison::Differs(Box::new(Disagreement {
            case,
            expected,
            symptom,
        })))
    }

    pub fn finds_difference(self, testbed: &mut Testbed, plan: &Plan) -> Result<bool> {
        Ok(matches!(
            self.compare(testbed, plan)?,
            Comparison::Differs(_)
        ))
    }

    pub fn count_wrong(self, plan: &Plan, expected: &[RawBytes], actual: &[RawBytes]) -> usize {
        Difference::between(plan, self.arithmetic, expected, actual).wrong
    }
}

impl Symptom {
    /// Returns whether a variant with this symptom still has the original's fault. Miscompiled code
    /// may crash in one run and give wrong values in the next, and neither is a legal difference.
    pub fn continues(&self, original: &Self) -> bool {
        match (self, original) {
            (Self::WrongValues { .. }, _) => true,
            (Self::Failure(outcome), _) if outcome.status == Status::Crash => true,
            (Self::Failure(outcome), Self::Failure(first)) => outcome.status == first.status,
            (Self::Failure(_), Self::WrongValues { .. }) => false,
        }
    }
}
