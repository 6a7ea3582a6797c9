//! Tells whether other workers may have spoiled an attempt.

use crate::{
    agent::judging::{Ending, TimeoutCause},
    model::{Outcome, Status},
};

/// The contexts of other workers take room on a card, and can cause these.
const SHORTAGE_ERRORS: [&str; 4] = [
    "CL_DEVICE_NOT_AVAILABLE",
    "CL_MEM_OBJECT_ALLOCATION_FAILURE",
    "CL_OUT_OF_HOST_MEMORY",
    "CL_OUT_OF_RESOURCES",
];

/// What other workers may have done to an attempt. Unless that is nothing, it is repeated alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Crowding {
    None,
    /// It was late, and they may have slowed it down.
    Slowed,
    /// They may have taken the card's memory, or had it reset. The attempt does not count.
    Spoiled,
}

/// What else went on during an attempt.
pub struct Neighbours {
    pub share_machine: bool,
    pub share_card: bool,
    /// The card has had a hang or a logged fault since the attempt's worker started.
    pub had_incident: bool,
}

impl Crowding {
    pub fn of(outcome: &Outcome, ending: &Ending, neighbours: &Neighbours) -> Self {
        let is_blocked = outcome.status == Status::Blocked;
        let was_late = matches!(ending, Ending::TimedOut(TimeoutCause::DriverLate { .. }));
        if was_late && is_blocked && neighbours.share_machine {
            return Self::Slowed;
        }

        let may_be_victim = neighbours.had_incident || has_shortage_error(outcome);
        let is_doubtful = is_blocked || (outcome.status.is_failure() && may_be_victim);
        if neighbours.share_card && is_doubtful {
            Self::Spoiled
        } else {
            Self::None
        }
    }
}

fn has_shortage_error(outcome: &Outcome) -> bool {
    let error = match &outcome.activity {
        Some(activity) => activity.first_error.as_ref().map(|call| &call.error),
        None => outcome.error.as_ref(),
    };
    error.is_some_and(|error| SHORTAGE_ERRORS.contains(&error.as_str()))
}
