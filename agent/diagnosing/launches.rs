//! Compares what the driver has made of one captured launch with what the references make of it.

use anyhow::Result;

use super::{
    comparison::Comparer,
    cross_examination::{LaunchVerdict, cross_examine},
    difference::{Difference, expected_contents},
    finding::{Finding, Suspect},
    open_behaviour::KernelCode,
    printing,
    simulation::{self, Simulation, USUAL_PATIENCE},
    testbed::{Testbed, describe_ending, read_whole_launch},
};
use crate::{
    agent::{
        capturing::{CapturedStep, StepEnd},
        investigating::reduce::Scrutiny,
        running::memory_reading::MemoryReading,
    },
    model::{Plan, Status, plan::Step},
    text,
};

/// A reference gets one in this many parts of the time that is left, for one launch.
const REFERENCE_TIME_PARTS: u32 = 8;

/// Versions of one driver share their faults, so one that agrees is not the last to be asked.
pub fn examine(testbed: &mut Testbed, step: &CapturedStep) -> Result<LaunchVerdict> {
    let mut suspect = Suspect {
        kernel: step.kernel.clone(),
        plan: step.plan()?,
        device_index: testbed.subject,
        witnesses: Vec::new(),
    };
    let has_succeeded = matches!(step.end, StepEnd::Succeeded);
    let mut first_verdict = None;
    let mut first_obstacle = None;

    for reference in testbed.references() {
        let is_relative = testbed.is_relative_of_subject(reference);
        if is_relative && first_verdict.is_some() {
            continue;
        }
        let reading = match run_on_reference(testbed, reference, &suspect.plan)? {
            ReferenceRun::Done(reading) => reading,
            ReferenceRun::Obstacle(obstacle) => {
                first_obstacle.get_or_insert(obstacle);
                continue;
            }
        };
        suspect.witnesses = vec![reference];
        let verdict = compare_with_reference(testbed, suspect.clone(), &reading, has_succeeded)?;
        if !is_relative || matches!(verdict, LaunchVerdict::Suspicious(_)) {
            return Ok(verdict);
        }
        first_verdict = Some(verdict);
    }

    let no_reference =
        || "there is no reference; `clmatrix drivers install intel-cpu pocl` gets two".to_owned();
    let obstacle = first_obstacle.unwrap_or_else(no_reference);
    match first_verdict {
        Some(verdict) => Ok(verdict),
        None if has_succeeded => Ok(LaunchVerdict::NotCompared(obstacle)),
        None => {
            // No driver has given values that the case could expect.
            let steps = &mut suspect.plan.steps;
            steps.retain(|step| !matches!(step, Step::Check { .. }));
            testbed.latest_suspect = Some(suspect.clone());
            without_reference(testbed, &suspect, &obstacle)
        }
    }
}

enum ReferenceRun {
    Done(Box<MemoryReading>),
    /// The text says why the reference has no result, as a clause.
    Obstacle(String),
}

fn run_on_reference(testbed: &mut Testbed, reference: usize, plan: &Plan) -> Result<ReferenceRun> {
    let mut patience = testbed.time_left() / REFERENCE_TIME_PARTS;
    if Some(reference) == testbed.roles.oclgrind {
        patience = patience.min(USUAL_PATIENCE);
    }
    let reading = testbed.within(reference, patience, |session| {
        read_whole_launch(session, plan)
    })?;

    let ending = match reading {
        Some(reading) if reading.outcome.status == Status::Pass => {
            return Ok(ReferenceRun::Done(Box::new(reading)));
        }
        Some(reading) => describe_ending(&reading.outcome),
        None => format!("had not ended after {patience:.0?}"),
    };
    Ok(ReferenceRun::Obstacle(format!(
        "on {} it {ending}",
        testbed.name(reference)
    )))
}

fn compare_with_reference(
    testbed: &mut Testbed,
    mut suspect: Suspect,
    on_reference: &MemoryReading,
    has_succeeded: bool,
) -> Result<LaunchVerdict> {
    let plan = &suspect.plan;
    let contents = &on_reference.contents;
    let comparer = Comparer {
        reference: suspect.witnesses[0],
        arithmetic: KernelCode::of(plan).arithmetic(),
    };
    if has_succeeded {
        let in_application = expected_contents(plan);
        let difference = Difference::between(plan, comparer.arithmetic, contents, &in_application);
        // The capture has no record of what a launch has printed, so that takes a replay.
        let prints = printing::comparable_output(plan, &on_reference.outcome).is_some();
        let differs =
            difference.wrong > 0 || (prints && comparer.finds_difference(testbed, plan)?);
        if !differs {
            return Ok(verdict_on_small_difference(testbed, &suspect, difference));
        }
    }

    suspect.plan = plan.expecting(contents);
    testbed.latest_suspect = Some(suspect.clone());
    testbed.tell(format!(
        "{} disagrees on {}. Ruling out undefined behaviour and legal differences.",
        testbed.name(comparer.reference),
        suspect.name()
    ));
    cross_examine(testbed, suspect, comparer)
}

fn without_reference(testbed: &mut Testbed, suspect: &Suspect, why: &str) -> Result<LaunchVerdict> {
    let patience = USUAL_PATIENCE.min(testbed.time_left() / REFERENCE_TIME_PARTS);
    let simulation = simulation::simulate(testbed, &suspect.plan, Scrutiny::Addresses, patience)?;
    if let Simulation::Undefined(problem) = simulation {
        let finding = simulation::blame_for_undefined_behaviour(suspect, &problem);
        return Ok(LaunchVerdict::Suspicious(finding));
    }
    let reason = format!(
        "A launch of {} goes wrong on {}, and no other driver shows that it is valid: {why}.",
        suspect.name(),
        testbed.subject_name()
    );
    Ok(LaunchVerdict::Suspicious(
        Finding::undecided(reason).about(suspect),
    ))
}

fn verdict_on_small_difference(
    testbed: &Testbed,
    suspect: &Suspect,
    difference: Difference,
) -> LaunchVerdict {
    if difference.slightly_off == 0 {
        return LaunchVerdict::Same(suspect.witnesses[0]);
    }
    let reason = format!(
        "On {}, {} gives {} that differ from the reference's, but by no more than rounding may.",
        testbed.subject_name(),
        suspect.name(),
        text::count(difference.slightly_off, "value")
    );
    LaunchVerdict::Legal(Finding::undecided(reason).about(suspect))
}
