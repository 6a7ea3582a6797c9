//! A failure counts only once a fresh worker has failed too.

use super::{interrupt::Interrupted, session::Session};
use crate::model::{Attempt, Case, CaseResult, Plan, Status};

pub enum Judged {
    Done(Box<CaseResult>),
    /// It hung while other workers took the processors. These attempts go on when they are done.
    Crowded(Vec<Attempt>),
}

/// Goes on from `attempts`. `shared` says that other workers are running.
pub fn judge(
    session: &mut Session,
    case: &Case,
    mut attempts: Vec<Attempt>,
    shared: bool,
) -> Result<Judged, Interrupted> {
    loop {
        if !attempts.is_empty() {
            session.refresh();
        }
        let hung_before = attempts.iter().any(|it| it.outcome.status == Status::Hang);
        let tried = session.attempt(&case.plan)?;
        if tried.crowded && shared && !hung_before {
            attempts.push(tried.attempt);
            return Ok(Judged::Crowded(attempts));
        }
        let Attempt { fresh, outcome } = &tried.attempt;
        // What blocks a case in a reused worker may be the doing of the case before it.
        let doubtful = outcome.status.is_failure() || outcome.status == Status::Blocked && !fresh;
        if !doubtful || !attempts.is_empty() {
            let result =
                CaseResult::new(case.id().clone(), case.revision().clone(), tried.attempt.outcome);
            return Ok(Judged::Done(CaseResult { attempts, ..result }.into()));
        }
        attempts.push(tried.attempt);
    }
}

/// The confirmed result of a case, or of a variant of its Plan, with nothing else running.
pub fn alone(session: &mut Session, case: &Case, plan: &Plan) -> Result<CaseResult, Interrupted> {
    let variant = Case { plan: plan.clone(), ..case.clone() };
    match judge(session, &variant, Vec::new(), false)? {
        Judged::Done(result) => Ok(*result),
        Judged::Crowded(_) => unreachable!("only a shared machine is crowded"),
    }
}
