//! Looks for a reason why a correct driver could differ from the reference on a launch.

use anyhow::Result;

use super::{
    comparison::{Comparer, Comparison, Disagreement, Symptom},
    difference::Arithmetic,
    finding::{Finding, Suspect},
    open_behaviour::{KernelCode, OpenBehaviour},
    printing,
    testbed::Testbed,
    unset_reads,
    variants::{self, DriverMacros},
};
use crate::model::{Plan, Status, plan::options::CORRECT_ROUNDING};

/// The driver must get this many times more values wrong than a legal disturbance changes.
const MIN_LEAD_OVER_DISTURBANCE: usize = 10;

pub enum Excuse {
    /// The kernel is valid, and its results may differ between correct drivers.
    LegalDifference(Finding),
    /// The kernel is at fault, or a check that could show so was not possible.
    Other(Finding),
}

/// A launch that goes wrong on the subject, and in which Oclgrind's reliable checks find nothing.
pub struct Inquiry<'a> {
    pub suspect: &'a Suspect,
    pub comparer: Comparer,
    pub disagreement: &'a Disagreement,
}

impl Inquiry<'_> {
    pub fn find_excuse(&self, testbed: &mut Testbed) -> Result<Option<Excuse>> {
        if let Some(finding) = unset_reads::find(testbed, self.suspect, self.comparer.reference)? {
            return Ok(Some(Excuse::Other(finding)));
        }

        let Some(OpenBehaviour { what, line }) = self.open_behaviour(testbed)? else {
            return Ok(None);
        };
        let reason = format!(
            "On {}, {} behaves otherwise than on {}. That may be legal: it may depend on {what}, \
             which OpenCL leaves to the driver.",
            testbed.subject_name(),
            self.suspect.name(),
            testbed.name(self.comparer.reference),
        );
        let finding = Finding::undecided(reason).about(self.suspect).at(line);
        Ok(Some(Excuse::LegalDifference(finding)))
    }

    fn open_behaviour(&self, testbed: &mut Testbed) -> Result<Option<OpenBehaviour>> {
        let code = KernelCode::of(self.plan());
        if let Some(open) = code.open_behaviour() {
            return Ok(Some(open));
        }
        let plan = self.plan();
        let open = |what, line| Ok(Some(OpenBehaviour { what, line }));

        let chosen_size = variants::with_chosen_local_size(plan);
        if code.asks_about_work_groups() && self.goes_away_in(testbed, &[chosen_size])? {
            return open("the local size, where the application gives none", None);
        }
        let pinned = [DriverMacros::AllUndefined, DriverMacros::AllDefined]
            .map(|macros| variants::with_driver_macros(plan, macros));
        if self.goes_away_in(testbed, &pinned)? {
            return open("the macros of extensions, versions and vendors", None);
        }
        if self.has_open_operands(testbed)? {
            let what = "what mul24, mad24, min, max or clamp give for operands outside their range";
            return open(what, None);
        }
        if let Some(line) = code.doubtful_aliasing() {
            let mut unoptimised = plan.clone();
            unoptimised.build.add_options("-cl-opt-disable");
            if self.goes_away_in(testbed, &[unoptimised])? {
                return open(
                    "the order of accesses through pointers that must not alias",
                    Some(line),
                );
            }
        }
        if self.depends_on_rounding(testbed)? {
            return open("the exact rounding of floats", None);
        }
        Ok(None)
    }

    /// Only the reference runs these variants, since a miscompilation may need the very built-in.
    fn has_open_operands(&self, testbed: &mut Testbed) -> Result<bool> {
        let variants = variants::with_each_definition_of_builtins(self.plan());
        if variants[0] == *self.plan() {
            return Ok(false);
        }
        // A macro evaluates its operands twice, so the two are compared only with each other.
        let mut results = Vec::new();
        for variant in &variants {
            let reading = testbed.read_memory(self.comparer.reference, variant)?;
            if reading.outcome.status != Status::Pass {
                return Ok(true);
            }
            results.push(reading.contents);
        }
        Ok(self
            .comparer
            .count_wrong(self.plan(), &results[0], &results[1])
            > 0)
    }

    /// The first variant that both drivers can run decides. If none can, the driver has the benefit
    /// of the doubt. A variant that changes nothing explains nothing.
    fn goes_away_in(&self, testbed: &mut Testbed, variants: &[Plan]) -> Result<bool> {
        for variant in variants {
            if variant == self.plan() {
                return Ok(false);
            }
            match self.comparer.compare(testbed, variant)? {
                Comparison::Agrees => return Ok(true),
                Comparison::Differs(other)
                    if other.symptom.continues(&self.disagreement.symptom) =>
                {
                    return Ok(false);
                }
                Comparison::Differs(_) | Comparison::Impossible { .. } => {}
            }
        }
        Ok(true)
    }

    fn plan(&self) -> &Plan {
        &self.suspect.plan
    }

    fn depends_on_rounding(&self, testbed: &mut Testbed) -> Result<bool> {
        // No rounding makes a kernel crash that has not read out of bounds.
        let wrong_count = match &self.disagreement.symptom {
            Symptom::WrongValues { count } => *count,
            Symptom::Failure(outcome) if outcome.status == Status::Hang => 0,
            Symptom::Failure(outcome) if printing::has_other_output(outcome) => 0,
            Symptom::Failure(_) => return Ok(false),
        };
        if self.comparer.arithmetic == Arithmetic::Integers {
            return Ok(false);
        }

        // Not every device can round divisions correctly.
        let strict = variants::with_strict_floats(self.plan());
        let mut strictest = strict.clone();
        strictest.build.add_options(CORRECT_ROUNDING);
        if self.goes_away_in(testbed, &[strictest, strict])? {
            return Ok(true);
        }

        let disturbed = variants::with_disturbed_floats(self.plan());
        let reading = testbed.read_memory(self.comparer.reference, &disturbed)?;
        if reading.outcome.status != Status::Pass {
            let outcome = &reading.outcome;
            let prints_otherwise =
                printing::has_other_output(outcome) && !printing::differs_only_by_rounding(outcome);
            return Ok(outcome.status == Status::Hang || prints_otherwise);
        }
        let expected = &self.disagreement.expected;
        let changed = self
            .comparer
            .count_wrong(self.plan(), expected, &reading.contents);
        Ok(changed * MIN_LEAD_OVER_DISTURBANCE > wrong_count)
    }
}
