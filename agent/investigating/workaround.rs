//! Tries a failing or skipped case under other options and variables.

use itertools::Itertools;

use crate::{
    agent::{
        drivers::{Device, switches},
        interrupt::Interrupted,
        running::session::Session,
    },
    analysis::vendors,
    model::{Case, Plan, Status, Workaround},
};

fn candidates(case: &Case, device: &Device) -> Vec<Workaround> {
    let known = switches::workarounds(vendors::identify(&device.stack).family);
    case.workarounds
        .iter()
        .cloned()
        .chain(known)
        .unique_by(Workaround::change)
        .collect()
}

fn applied(plan: &Plan, workaround: &Workaround) -> Plan {
    let mut plan = plan.clone();
    let is_language = |option: &str| option.starts_with("-cl-std=");
    if workaround.options.split(' ').any(is_language) {
        for options in [&mut plan.build.options]
            .into_iter()
            .chain(&mut plan.build.option_sets)
        {
            *options = options
                .split(' ')
                .filter(|option| !is_language(option))
                .join(" ");
        }
    }
    plan.build.add_options(&workaround.options);
    plan.env.extend(workaround.env.clone());
    // Where a clean refusal would do for the case, it is still no way to get the kernel running.
    plan.refusal.take_if(|refusal| refusal.optional);
    plan
}

/// Those under which the case passes twice, each time in a fresh worker.
pub fn find(session: &mut Session, case: &Case) -> Result<Vec<Workaround>, Interrupted> {
    let mut found = Vec::new();
    for workaround in candidates(case, session.device) {
        let plan = applied(&case.plan, &workaround);
        let mut passes = || {
            session.refresh();
            session
                .attempt(&plan)
                .map(|tried| tried.attempt.outcome.status == Status::Pass)
        };
        if plan != case.plan && passes()? && passes()? {
            found.push(workaround);
        }
    }
    Ok(found)
}
