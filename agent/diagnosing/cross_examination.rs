//! Finds out whose fault it is that the driver and a reference disagree on a launch.

use anyhow::Result;

use super::{
    comparison::{Comparer, Comparison, Disagreement, Symptom},
    finding::{Finding, Suspect},
    legal_differences::{Excuse, Inquiry},
    printing,
    simulation::{self, Simulation, USUAL_PATIENCE},
    testbed::{Testbed, describe_ending},
    variants,
};
use crate::{
    agent::investigating::reduce::Scrutiny,
    model::{Conclusion, Outcome, Status, plan::RawBytes},
    text,
};

/// If a whole launch is too much for Oclgrind, parts with this many work-items are tried.
const PART_SIZES: [usize; 3] = [256, 4096, 65536];

pub enum LaunchVerdict {
    /// The driver has left the same bytes as the reference with this index.
    Same(usize),
    /// It has left other bytes, as a correct driver may.
    Legal(Finding),
    /// No reference can run the launch. The text says why.
    NotCompared(String),
    Suspicious(Finding),
}

/// Oclgrind goes first, so that a kernel with undefined behaviour is not run on a GPU again.
pub fn cross_examine(
    testbed: &mut Testbed,
    mut suspect: Suspect,
    comparer: Comparer,
) -> Result<LaunchVerdict> {
    let suspicious = |finding| Ok(LaunchVerdict::Suspicious(finding));
    let driver = testbed.subject_name();
    let name = suspect.name();

    let on_oclgrind = match simulate_all_or_part(testbed, &mut suspect, comparer)? {
        Simulation::Clean(contents) => contents,
        Simulation::Undefined(problem) => {
            return suspicious(simulation::blame_for_undefined_behaviour(
                &suspect, &problem,
            ));
        }
        Simulation::TooSlow => {
            return suspicious(unchecked(testbed, &suspect, "Oclgrind is too slow for it"));
        }
        Simulation::Impossible(why) => return suspicious(unchecked(testbed, &suspect, &why)),
    };

    let disagreement = match comparer.compare(testbed, &suspect.plan)? {
        Comparison::Differs(disagreement) => *disagreement,
        Comparison::Agrees => {
            let reason = format!(
                "In the application {name} goes wrong on {driver}, but by itself it is right there."
            );
            return suspicious(Finding::undecided(reason).about(&suspect));
        }
        Comparison::Impossible {
            device_index,
            outcome,
        } => return suspicious(not_replayed(testbed, &suspect, device_index, &outcome)),
    };
    suspect.plan = disagreement.case.clone();

    let inquiry = Inquiry {
        suspect: &suspect,
        comparer,
        disagreement: &disagreement,
    };
    match inquiry.find_excuse(testbed)? {
        Some(Excuse::LegalDifference(finding)) => Ok(LaunchVerdict::Legal(finding)),
        Some(Excuse::Other(finding)) => suspicious(finding),
        None => suspicious(hear_witnesses(
            testbed,
            suspect,
            comparer,
            &disagreement,
            &on_oclgrind,
        )?),
    }
}

/// If only a part of the launch is simulated, the suspect becomes that part.
fn simulate_all_or_part(
    testbed: &mut Testbed,
    suspect: &mut Suspect,
    comparer: Comparer,
) -> Result<Simulation> {
    let whole = simulation::simulate(testbed, &suspect.plan, Scrutiny::Addresses, USUAL_PATIENCE)?;
    if !matches!(whole, Simulation::TooSlow) {
        return Ok(whole);
    }

    for max_items in PART_SIZES {
        let part = variants::with_at_most_items(&suspect.plan, max_items);
        if part == suspect.plan {
            break;
        }
        // The cut itself may have brought undefined behaviour, so that proves nothing.
        let simulation = simulation::simulate(testbed, &part, Scrutiny::Addresses, USUAL_PATIENCE)?;
        if !matches!(simulation, Simulation::Clean(_)) {
            break;
        }
        if comparer.finds_difference(testbed, &part)? {
            suspect.plan = part;
            return Ok(simulation);
        }
    }
    let patience = testbed.time_left() / 3;
    simulation::simulate(testbed, &suspect.plan, Scrutiny::Addresses, patience)
}

fn unchecked(testbed: &Testbed, suspect: &Suspect, why: &str) -> Finding {
    let reason = format!(
        "{} disagrees with {} on {}. Undefined behaviour in the kernel cannot be ruled out, since {why}.",
        testbed.subject_name(),
        testbed.names(&suspect.witnesses),
        suspect.name()
    );
    Finding::undecided(reason).about(suspect)
}

fn not_replayed(testbed: &Testbed, suspect: &Suspect, index: usize, outcome: &Outcome) -> Finding {
    let name = suspect.name();
    let driver = testbed.name(index);
    let finding = if outcome.is_skip_for_missing_capability() {
        let need = outcome.message.as_deref().unwrap_or_default();
        let reason = format!("A launch of {name} asks for more than {driver} offers: it {need}.");
        Finding::new(Conclusion::Application, reason)
    } else {
        let ending = describe_ending(outcome);
        Finding::undecided(format!(
            "By itself, the launch of {name} {ending} on {driver}."
        ))
    };
    finding.about(suspect)
}

/// The reference could be the one that is wrong, so other drivers are asked too.
fn hear_witnesses(
    testbed: &mut Testbed,
    mut suspect: Suspect,
    comparer: Comparer,
    disagreement: &Disagreement,
    on_oclgrind: &[RawBytes],
) -> Result<Finding> {
    let mut dissenters = Vec::new();
    for other in testbed.references() {
        if other == comparer.reference {
            continue;
        }
        let has_answered =
            Some(other) == testbed.roles.oclgrind && !printing::expects_output(&suspect.plan);
        let contents = if has_answered {
            on_oclgrind.to_vec()
        } else {
            let reading = testbed.read_memory(other, &suspect.plan)?;
            if printing::has_other_output(&reading.outcome) {
                dissenters.push(other);
            }
            if reading.outcome.status != Status::Pass {
                continue;
            }
            reading.contents
        };
        match comparer.count_wrong(&suspect.plan, &disagreement.expected, &contents) {
            0 => suspect.witnesses.push(other),
            _ => dissenters.push(other),
        }
    }

    dissenters.retain(|other| !testbed.is_relative_of_subject(*other));

    let driver = testbed.subject_name();
    let name = suspect.name();
    let witnesses = testbed.names(&suspect.witnesses);
    if dissenters.len() >= suspect.witnesses.len() {
        let reason = format!(
            "Both {driver} and {} disagree with {witnesses} on {name}, so it is open which is right.",
            testbed.names(&dissenters)
        );
        return Ok(Finding::undecided(reason).about(&suspect));
    }

    let (reason, replay) = match &disagreement.symptom {
        Symptom::WrongValues { count } => (
            format!("{driver} computes {name} wrongly."),
            format!(
                "differs from {witnesses} in {}",
                text::count(count, "value")
            ),
        ),
        Symptom::Failure(outcome) => (
            format!("On {driver}, {name} {}.", describe_ending(outcome)),
            format!("does the same, and passes on {witnesses}"),
        ),
    };
    let mut finding = Finding::new(Conclusion::Driver, reason).about(&suspect);
    finding.evidence = vec![
        format!("By itself, with the same input, the launch {replay}."),
        "Oclgrind finds no undefined behaviour in it. Neither unset memory nor a legal difference explains it."
            .to_owned(),
    ];
    Ok(finding)
}
