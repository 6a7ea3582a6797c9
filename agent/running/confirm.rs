//! A failure counts only once a fresh worker has failed too, and the case has been found in order.

use super::session::Session;
use crate::{
    agent::{
        interrupt::Interrupted,
        judging::{self, Facts},
    },
    corpus::validate,
    model::{Attempt, Outcome, Phase, Plan},
    opencl_c::signatures::Signatures,
};

pub enum Confirmation {
    Done(Box<Confirmed>),
    /// It was late while other workers ran. These attempts go on when those are done.
    Crowded(Vec<Attempt>),
}

pub struct Confirmed {
    pub outcome: Outcome,
    /// The attempts before the last.
    pub earlier: Vec<Attempt>,
}

/// Goes on from the `earlier` attempts until one settles the case.
pub fn confirm(
    session: &mut Session,
    plan: &Plan,
    mut earlier: Vec<Attempt>,
) -> Result<Confirmation, Interrupted> {
    loop {
        if !earlier.is_empty() {
            session.refresh();
        }
        let tried = session.attempt(plan)?;
        if tried.crowded {
            earlier.push(tried.attempt);
            return Ok(Confirmation::Crowded(earlier));
        }
        if !judging::settles(&tried.attempt, &earlier) {
            earlier.push(tried.attempt);
            continue;
        }
        let mut outcome = tried.attempt.outcome.clone();
        if let Some(mistake) = hidden_mistake(session, plan, &outcome)? {
            earlier.push(tried.attempt);
            outcome = judging::verdict(Facts::InvalidCase { mistake });
        }
        return Ok(Confirmation::Done(Confirmed { outcome, earlier }.into()));
    }
}

/// The confirmed outcome, in a session that has the machine to itself.
pub fn alone(session: &mut Session, plan: &Plan) -> Result<Outcome, Interrupted> {
    match confirm(session, plan, Vec::new())? {
        Confirmation::Done(confirmed) => Ok(confirmed.outcome),
        Confirmation::Crowded(_) => unreachable!("only a session among others is crowded"),
    }
}

/// Looks again at the arguments of a case that has failed.
///
/// Where a macro or a typedef hides what a kernel takes, the compiler is asked. That takes another
/// build with another option, so it is done only for a failure.
fn hidden_mistake(
    session: &mut Session,
    plan: &Plan,
    outcome: &Outcome,
) -> Result<Option<String>, Interrupted> {
    if !outcome.status.is_failure() || outcome.phase < Some(Phase::Launch) {
        return Ok(None);
    }
    let written = Signatures::of(&plan.build);
    if let Some(mistake) = validate::retyped_argument(plan, &written) {
        return Ok(Some(mistake));
    }
    let mut launches = plan.launches();
    if launches.all(|launch| launch.args.is_empty() || written.is_complete_for(&launch.kernel)) {
        return Ok(None);
    }
    let compiled = session.signatures(plan)?;
    Ok(compiled.and_then(|signatures| validate::wrong_argument(plan, &signatures)))
}
