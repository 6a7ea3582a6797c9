//! Runs the application as it is, to learn where it fails and how reliably.

use anyhow::Result;

use super::testbed::{Testbed, describe_ending};
use crate::{
    agent::running::application::InterposerUse,
    model::{Outcome, Plan, Status},
};

/// Once an application has hung, it gets this many times the reference's time, and some seconds more.
const MAX_SLOWDOWN: f64 = 5.0;
const SPARE_SECONDS: f64 = 10.0;

/// What the application does on the subject and on the references.
pub struct Behaviour {
    /// This may have a shorter timeout than the application came with.
    pub application: Plan,
    pub first_outcome: Outcome,
    /// It has failed each time, also with nothing between it and the driver.
    pub fails_reliably: bool,
    /// It passes on the reference with this index.
    pub passing_reference: Option<usize>,
}

pub fn run_on(testbed: &mut Testbed, index: usize, application: &Plan) -> Result<Outcome> {
    let outcome = testbed.attempt(index, application)?;
    let ending = describe_ending(&outcome);
    testbed.tell(format!(
        "On {} the application {ending}.",
        testbed.name(index)
    ));
    Ok(outcome)
}

pub fn observe(
    testbed: &mut Testbed,
    application: &Plan,
    first_outcome: Outcome,
) -> Result<Behaviour> {
    let mut behaviour = Behaviour {
        application: application.clone(),
        fails_reliably: false,
        passing_reference: None,
        first_outcome,
    };
    if !behaviour.first_outcome.status.is_failure() {
        return Ok(behaviour);
    }

    // A whole application can take Oclgrind hours.
    let mut references = testbed.references();
    references.retain(|index| Some(*index) != testbed.roles.oclgrind);
    for reference in references {
        let outcome = run_on(testbed, reference, application)?;
        if outcome.status == Status::Hang {
            break;
        }
        if outcome.status != Status::Pass {
            continue;
        }
        behaviour.passing_reference = Some(reference);
        if behaviour.first_outcome.status == Status::Hang {
            let seconds = SPARE_SECONDS + MAX_SLOWDOWN * outcome.seconds.unwrap_or_default();
            behaviour.application.timeout = Some(seconds.min(application.timeout_seconds()));
        }
        break;
    }

    // A hang costs much of the budget, so the capture has to do as its repetition.
    if behaviour.first_outcome.status == Status::Hang {
        behaviour.fails_reliably = true;
        return Ok(behaviour);
    }
    let second_outcome = testbed.with_session(testbed.subject, |session| {
        session.discard_worker();
        session.interposer = InterposerUse::Off;
        let end = session.attempt(&behaviour.application);
        session.interposer = InterposerUse::On;
        Ok(end?.attempt.outcome)
    })?;
    behaviour.fails_reliably = second_outcome.status.is_failure();
    if !behaviour.fails_reliably {
        testbed.tell("A second run does not fail.");
    }
    Ok(behaviour)
}
