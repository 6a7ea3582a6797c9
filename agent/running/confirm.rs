//! Attempts a case until its result can be believed.
//!
//! A failure counts only once a fresh worker has failed too, and no mistake is found in the case.

use super::{
    crowding::Crowding,
    session::{AttemptEnd, Session},
};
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
    Done {
        outcome: Box<Outcome>,
        /// If a mistake in the case overrules the last attempt, that attempt is among these too.
        earlier_attempts: Vec<Attempt>,
    },
    /// Other workers may have been in the way. The case goes on from these attempts once they are done.
    Postponed { attempts: Vec<Attempt> },
}

/// Goes on from `earlier_attempts`, which may be empty, until an attempt settles the case.
pub fn confirm(
    session: &mut Session,
    plan: &Plan,
    mut earlier_attempts: Vec<Attempt>,
) -> Result<Confirmation, Interrupted> {
    let last_attempt = loop {
        if !earlier_attempts.is_empty() {
            session.discard_worker();
        }
        let AttemptEnd { attempt, crowding } = session.attempt(plan)?;

        // This ends, since a case that upsets the card is postponed, and does so only once.
        if crowding == Crowding::AfterReset {
            session.discard_worker();
            continue;
        }
        if crowding != Crowding::None {
            let mut attempts = earlier_attempts;
            match crowding {
                Crowding::Spoiled => attempts.clear(),
                _ => attempts.push(attempt),
            }
            return Ok(Confirmation::Postponed { attempts });
        }
        if judging::is_final_attempt(&attempt, &earlier_attempts) {
            break attempt;
        }
        earlier_attempts.push(attempt);
    };

    let outcome = match find_argument_mistake(session, plan, &last_attempt.outcome)? {
        Some(mistake) => {
            earlier_attempts.push(last_attempt);
            judging::judge(Facts::InvalidCase { mistake })
        }
        None => last_attempt.outcome,
    };
    Ok(Confirmation::Done {
        outcome: Box::new(outcome),
        earlier_attempts,
    })
}

/// Returns the confirmed outcome. The session must have the machine to itself.
pub fn confirm_alone(session: &mut Session, plan: &Plan) -> Result<Outcome, Interrupted> {
    match confirm(session, plan, Vec::new())? {
        Confirmation::Done { outcome, .. } => Ok(*outcome),
        Confirmation::Postponed { .. } => {
            unreachable!("only a session that shares the machine postpones a case")
        }
    }
}

/// Checks whether a case failed because it passes its kernels the wrong arguments.
///
/// Where a macro or a typedef hides what a kernel takes, the compiler is asked. That takes another
/// build with another option, so it is done only for a failure.
fn find_argument_mistake(
    session: &mut Session,
    plan: &Plan,
    outcome: &Outcome,
) -> Result<Option<String>, Interrupted> {
    let has_reached_a_launch = outcome.phase >= Some(Phase::Launch);
    if !outcome.status.is_failure() || !has_reached_a_launch {
        return Ok(None);
    }

    let from_source = Signatures::of(&plan.build);
    if let Some(mistake) = validate::integer_float_mismatch(plan, &from_source) {
        return Ok(Some(mistake));
    }
    let source_shows_every_parameter = plan
        .launches()
        .all(|launch| launch.args.is_empty() || from_source.is_complete_for(&launch.kernel));
    if source_shows_every_parameter {
        return Ok(None);
    }

    let Some(from_compiler) = session.query_signatures(plan)? else {
        return Ok(None);
    };
    Ok(validate::mismatched_argument(plan, &from_compiler))
}
