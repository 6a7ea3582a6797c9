//! Tries a failing or skipped case under other build options and variables.

use itertools::Itertools;

use crate::{
    agent::{
        drivers::{Device, switches},
        interrupt::Interrupted,
        running::session::Session,
    },
    model::{Case, Plan, Status, Workaround},
};

/// One pass could be the luck of a flaky case.
const REQUIRED_PASSES: usize = 2;

/// Returns the workarounds under which the case passes twice, each time in a fresh worker.
pub fn find(session: &mut Session, case: &Case) -> Result<Vec<Workaround>, Interrupted> {
    let mut found = Vec::new();
    for workaround in candidates(case, session.device) {
        let plan = apply(&case.plan, &workaround);
        if plan != case.plan && passes_reliably(session, &plan)? {
            found.push(workaround);
        }
    }
    Ok(found)
}

/// Returns the case's own workarounds, and then the switches of the device's driver.
fn candidates(case: &Case, device: &Device) -> Vec<Workaround> {
    let family = device.family();
    let from_case = case.workarounds.iter().cloned();
    from_case
        .chain(switches::workarounds(family))
        .unique_by(Workaround::describe_change)
        .collect()
}

fn passes_reliably(session: &mut Session, plan: &Plan) -> Result<bool, Interrupted> {
    for _ in 0..REQUIRED_PASSES {
        session.discard_worker();
        let outcome = session.attempt(plan)?.attempt.outcome;
        if outcome.status != Status::Pass {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn apply(plan: &Plan, workaround: &Workaround) -> Plan {
    let mut plan = plan.clone();
    if workaround.options.split(' ').any(is_language_option) {
        remove_language_options(&mut plan.build.options);
        for options in &mut plan.build.option_sets {
            remove_language_options(options);
        }
    }
    plan.build.add_options(&workaround.options);
    plan.env.extend(workaround.env.clone());

    // A case may accept that the driver refuses it, but a workaround has to get the kernel running.
    plan.expected_error.take_if(|refusal| refusal.optional);
    plan
}

fn is_language_option(option: &str) -> bool {
    option.starts_with("-cl-std=")
}

fn remove_language_options(options: &mut String) {
    *options = options
        .split(' ')
        .filter(|option| !is_language_option(option))
        .join(" ");
}
