//! Finds out whether a launch uses private or local memory that nothing has set.
//!
//! Oclgrind's check has false alarms, and filling the memory misses some of it. So either protects
//! the driver, and only the filling convicts the kernel.

use anyhow::Result;

use super::{
    finding::{Finding, SourceLine, Suspect},
    simulation::{self, Simulation, USUAL_PATIENCE},
    testbed::Testbed,
    variants,
};
use crate::{
    agent::investigating::reduce::Scrutiny,
    model::{Conclusion, Plan, Status},
};

/// As a float, an integer or an index, this byte makes a value far from zero.
pub const UNLIKELY_BYTE: u8 = 0x55;

/// What other first bytes in that memory do to a launch's results.
#[derive(PartialEq, Eq)]
pub enum FillingEffect {
    None,
    ChangesResults,
    /// The reference cannot run the kernel with that memory filled.
    Unknown,
}

/// Returns `None` only if the launch is known not to use such memory.
pub fn find(testbed: &mut Testbed, suspect: &Suspect, reference: usize) -> Result<Option<Finding>> {
    let name = suspect.name();
    let scrutiny = Scrutiny::UnsetValues;
    let simulation = simulation::simulate(testbed, &suspect.plan, scrutiny, 2 * USUAL_PATIENCE)?;
    // This run has no optimiser, which may have removed a bad access from the first.
    if let Simulation::Undefined(problem) = &simulation
        && !problem.message.contains("ninitialized")
    {
        return Ok(Some(simulation::blame_for_undefined_behaviour(
            suspect, problem,
        )));
    }
    let line = match &simulation {
        Simulation::Undefined(problem) => SourceLine::of(problem, &suspect.plan.build),
        _ => None,
    };

    let finding = match (
        filling_effect(testbed, &suspect.plan, reference)?,
        simulation,
    ) {
        (FillingEffect::ChangesResults, _) => Finding::new(
            Conclusion::Application,
            format!(
                "The results of {name} come from memory that nothing has set: \
                 they change with the bytes that its variables and local memory start with."
            ),
        ),
        (_, Simulation::Undefined(_)) => Finding::undecided(format!(
            "Oclgrind suspects {name} of using an unset value, though that check has false alarms."
        )),
        (FillingEffect::Unknown, Simulation::TooSlow | Simulation::Impossible(_)) => {
            Finding::undecided(format!(
                "Drivers disagree on {name}, but it could not be checked for reads of unset memory."
            ))
        }
        _ => return Ok(None),
    };
    Ok(Some(finding.about(suspect).at(line)))
}

pub fn filling_effect(
    testbed: &mut Testbed,
    plan: &Plan,
    reference: usize,
) -> Result<FillingEffect> {
    let with_zeros = variants::with_unset_memory_filled(plan, 0);
    if with_zeros == *plan {
        return Ok(FillingEffect::None);
    }
    // An unset index would lead far out of bounds, which no GPU is to risk.
    if testbed.device(reference).is_gpu() {
        return Ok(FillingEffect::Unknown);
    }
    let first = testbed.read_memory(reference, &with_zeros)?;
    if first.outcome.status != Status::Pass {
        return Ok(FillingEffect::Unknown);
    }

    let with_other_bytes = variants::with_unset_memory_filled(plan, UNLIKELY_BYTE);
    let second = testbed.read_memory(reference, &with_other_bytes)?;
    match second.outcome.status {
        Status::Pass if second.contents == first.contents => return Ok(FillingEffect::None),
        Status::Skip | Status::Blocked => return Ok(FillingEffect::Unknown),
        _ => {}
    }

    // The order of atomics, say, changes results from one run to the next as well.
    let third = testbed.read_memory(reference, &with_zeros)?;
    if third.contents == first.contents {
        Ok(FillingEffect::ChangesResults)
    } else {
        Ok(FillingEffect::Unknown)
    }
}
