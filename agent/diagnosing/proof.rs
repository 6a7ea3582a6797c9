//! Tries on the application itself what has cured the captured build or launch.

use std::{collections::HashMap, time::Instant};

use anyhow::Result;
use itertools::Itertools;

use super::{
    finding::Suspect,
    testbed::{Testbed, read_whole_launch},
};
use crate::{
    agent::{
        capturing::{self, Changes},
        drivers::switches,
        investigating::workaround,
    },
    model::{Plan, Revision, Status, Workaround, plan::RawBytes},
};

/// The reference's answers to this many launches are kept, since applications repeat themselves.
const MAX_REMEMBERED_ANSWERS: usize = 16;

pub enum Proof {
    /// With the reference's output for those kernels, the application passes.
    Cured,
    StillFails,
    /// The reference's output could not be put in for every launch in time.
    NotMade,
}

/// Runs the application on the subject, and has the reference do every launch of these kernels.
pub fn substitute(
    testbed: &mut Testbed,
    application: &Plan,
    kernels: &[String],
    reference: usize,
) -> Result<Proof> {
    testbed.tell(format!(
        "Running the application with the output of {} put in for {}.",
        testbed.name(reference),
        kernels.join(", ")
    ));
    // The rest of the time is for the workarounds and the reducer.
    let cutoff = Instant::now() + testbed.time_left() / 3;
    let mut application = application.clone();
    application.timeout = Some(testbed.time_left().as_secs_f64());
    let substitution = testbed.with_subject_and(reference, |subject, reference| {
        subject.cutoff = Some(cutoff);
        reference.cutoff = Some(cutoff);
        let mut answers: HashMap<Revision, Vec<RawBytes>> = HashMap::new();
        capturing::run_substituted(subject, &application, kernels, |launch| {
            let revision = launch.revision();
            if let Some(answer) = answers.get(&revision) {
                return Some(answer.clone());
            }
            let reading = read_whole_launch(reference, launch).ok()?;
            if reading.outcome.status != Status::Pass {
                return None;
            }
            if answers.len() < MAX_REMEMBERED_ANSWERS {
                answers.insert(revision, reading.contents.clone());
            }
            Some(reading.contents)
        })
    })?;

    Ok(match substitution.outcome.status {
        _ if substitution.replaced == 0 => Proof::NotMade,
        Status::Pass => Proof::Cured,
        Status::Fail | Status::Crash if substitution.not_replaced == 0 => Proof::StillFails,
        _ => Proof::NotMade,
    })
}

/// Returns the first switch of the driver with which both the suspect and the application pass.
pub fn find_workaround(
    testbed: &mut Testbed,
    application: &Plan,
    suspect: &Suspect,
) -> Result<Option<Workaround>> {
    testbed.tell("Trying workarounds.");
    let subject = testbed.subject;
    let patience = testbed.time_left() / 4;
    // A switch can make the driver hang, which must leave time for the others.
    let seconds_for_each = patience.as_secs_f64() / 6.0;
    // A variable needs no change to the application.
    let candidates = switches::workarounds(testbed.device(subject).family())
        .sorted_by_key(|workaround| workaround.env.is_empty());

    let found = testbed.within(subject, patience, |session| {
        for workaround in candidates {
            let mut plan = workaround::apply(&suspect.plan, &workaround);
            plan.timeout = Some(seconds_for_each.min(plan.timeout_seconds()));
            if session.attempt(&plan)?.attempt.outcome.status != Status::Pass {
                continue;
            }

            let mut application = application.clone();
            application.env.extend(workaround.env.clone());
            let changes = Changes {
                extra_build_options: workaround.options.clone(),
                ..Changes::default()
            };
            if capturing::run_changed(session, &application, &changes)?.status == Status::Pass {
                return Ok(Some(workaround));
            }
        }
        Ok(None)
    })?;
    Ok(found.flatten())
}
