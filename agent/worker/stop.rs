//! Why a Plan was not carried out to its end, and whose fault that is.

use opencl_sys::CL_OUT_OF_HOST_MEMORY;

use super::api::ClError;
use crate::model::{Mismatch, Outcome, Phase, Status, plan::Refusal};

pub enum Stop {
    /// The driver's fault, unless the case expects this error.
    Error(ClError),
    /// An error that the case or the machine may have caused, with the reason to think so.
    Doubt(ClError, String),
    Wrong(Mismatch),
    /// The driver broke a rule without an error code.
    Fault(String),
    Skip(String),
    Blocked(String),
}

impl From<ClError> for Stop {
    fn from(error: ClError) -> Self {
        Self::Error(error)
    }
}

/// The verdict on one pass over a Plan that ended in `phase`.
pub fn judge(ended: Result<(), Stop>, phase: Phase, refusal: Option<&Refusal>) -> Outcome {
    let outcome = |status, message: String| Outcome::new(status, phase, message);
    let passed = Outcome { phase: Some(phase), ..Outcome::bare(Status::Pass) };
    let (error, doubt) = match ended {
        Ok(()) => {
            return match refusal.filter(|refusal| !refusal.optional) {
                Some(refusal) => outcome(
                    Status::Fail,
                    format!("expected {}, but there was no error", refusal.describe()),
                ),
                None => passed,
            };
        }
        Err(Stop::Wrong(mismatch)) => return Outcome::of_mismatch(mismatch),
        Err(Stop::Fault(why)) => return outcome(Status::Fail, why),
        Err(Stop::Skip(why)) => return outcome(Status::Skip, why),
        Err(Stop::Blocked(why)) => return outcome(Status::Blocked, why),
        Err(Stop::Error(error)) => (error, None),
        Err(Stop::Doubt(error, why)) => (error, Some(why)),
    };
    let is_the_machines =
        !error.reached_the_driver() || phase == Phase::Setup || error.code == CL_OUT_OF_HOST_MEMORY;
    let expected = refusal.is_some_and(|refusal| refusal.accepts(&error.name(), phase));
    let verdict = match (doubt, refusal) {
        _ if expected && phase != Phase::Setup && error.reached_the_driver() => passed,
        (Some(why), _) => outcome(Status::Blocked, format!("{error}: {why}")),
        _ if is_the_machines => outcome(Status::Blocked, error.to_string()),
        (_, Some(refusal)) if !refusal.optional => {
            outcome(Status::Fail, format!("expected {}, but {error}", refusal.describe()))
        }
        _ => outcome(Status::Fail, error.to_string()),
    };
    Outcome { error: Some(error.name()), ..verdict }
}
