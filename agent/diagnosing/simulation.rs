//! Has Oclgrind look for undefined behaviour in a launch.

use std::time::Duration;

use anyhow::Result;

use super::{
    finding::{Finding, SourceLine, Suspect},
    testbed::{Testbed, describe_ending},
};
use crate::{
    agent::{investigating::reduce::Scrutiny, running::memory_reading::MemoryReading},
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{Conclusion, Plan, Status, plan::RawBytes},
    text::pattern,
};

/// Oclgrind interprets each instruction, so a large launch would use up any budget.
pub const USUAL_PATIENCE: Duration = Duration::from_secs(15);

pub enum Simulation {
    /// The launch has ended without a complaint, and has left these bytes.
    Clean(Vec<RawBytes>),
    Undefined(Diagnostic),
    TooSlow,
    /// The text says why, as a clause.
    Impossible(String),
}

/// Oclgrind lacks some instructions that its own optimiser makes, so it gets a second try without.
pub fn simulate(
    testbed: &mut Testbed,
    plan: &Plan,
    scrutiny: Scrutiny,
    patience: Duration,
) -> Result<Simulation> {
    let simulation = simulate_once(testbed, plan, scrutiny, patience)?;
    if scrutiny != Scrutiny::Addresses || !matches!(simulation, Simulation::Impossible(_)) {
        return Ok(simulation);
    }
    let mut unoptimised = plan.clone();
    unoptimised.build.add_options("-cl-opt-disable");
    simulate_once(testbed, &unoptimised, scrutiny, patience)
}

fn simulate_once(
    testbed: &mut Testbed,
    plan: &Plan,
    scrutiny: Scrutiny,
    patience: Duration,
) -> Result<Simulation> {
    let Some(index) = testbed.roles.oclgrind else {
        return Ok(Simulation::Impossible(
            "Oclgrind is missing (`clmatrix drivers install oclgrind` gets it)".into(),
        ));
    };
    // Only `patience` is to end the attempt.
    let timeout = Some(2.0 * patience.as_secs_f64());
    let reading = testbed.within(index, patience, |session| {
        Ok(scrutiny.watch(session, plan, timeout)?)
    })?;
    let Some(MemoryReading {
        outcome, contents, ..
    }) = reading
    else {
        return Ok(Simulation::TooSlow);
    };

    let problems = diagnostic::undefined_behaviour(&outcome).into_iter();
    if let Some(worst) = problems.min_by_key(|problem| !is_stray_write(problem)) {
        Ok(Simulation::Undefined(worst))
    } else if let Some(why) = diagnostic::why_oclgrind_gave_up(&outcome) {
        Ok(Simulation::Impossible(format!(
            "Oclgrind gives up on it ({why})"
        )))
    } else if outcome.status == Status::Pass {
        Ok(Simulation::Clean(contents))
    } else {
        let ending = describe_ending(&outcome);
        Ok(Simulation::Impossible(format!("on Oclgrind it {ending}")))
    }
}

/// Such a write does harm wherever it lands. Many working kernels have a harmless race or read.
pub fn is_stray_write(problem: &Diagnostic) -> bool {
    problem.message.starts_with("Invalid write")
}

pub fn blame_for_undefined_behaviour(suspect: &Suspect, problem: &Diagnostic) -> Finding {
    let reason = format!(
        "Oclgrind finds undefined behaviour in {}, so any driver may do anything with it: {}.",
        suspect.name(),
        without_address(problem)
    );
    Finding::new(Conclusion::Application, reason)
        .about(suspect)
        .at(SourceLine::of(problem, &suspect.plan.build))
}

/// Returns a sentence on undefined behaviour that has not changed the launch's results.
pub fn remark_on_undefined_behaviour(suspect: &Suspect, problem: &Diagnostic) -> String {
    let line = SourceLine::of(problem, &suspect.plan.build);
    format!(
        "Oclgrind objects to {}, though no harm was seen: {}. {}",
        suspect.name(),
        without_address(problem),
        line.map(|line| line.to_string()).unwrap_or_default()
    )
}

fn without_address(problem: &Diagnostic) -> String {
    let address = pattern!(r" (?:at|to) (\w+ memory) address 0x[[:xdigit:]]+");
    address.replace(&problem.message, " in $1").into_owned()
}
