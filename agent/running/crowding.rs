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

/// What other workers may have done to an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crowding {
    None,
    /// It was late, and they may have slowed it down. It is repeated alone.
    Slowed,
    /// Another case may have had the card reset. A worker that starts after that can try again.
    AfterReset,
    /// They may have taken the card's memory, or the attempt has upset the card itself. It does not
    /// count, and is repeated alone.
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

        if !neighbours.share_card {
            return Self::None;
        }
        if is_blocked {
            return Self::Spoiled;
        }
        if !outcome.status.is_failure() {
            return Self::None;
        }

        let is_incident = outcome.kernel_log.is_some() || matches!(ending, Ending::TimedOut(_));
        if is_incident || has_shortage_error(outcome) {
            Self::Spoiled
        } else if neighbours.had_incident {
            Self::AfterReset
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

#[test]
fn only_the_case_that_upsets_the_card_has_to_wait_for_the_end_of_the_run() {
    let after_incident = Neighbours {
        share_machine: true,
        share_card: true,
        had_incident: true,
    };
    let crowding = |outcome: &Outcome| Crowding::of(outcome, &Ending::Answered, &after_incident);

    let mut outcome = Outcome::from_status(Status::Pass);
    assert_eq!(crowding(&outcome), Crowding::None);
    outcome.status = Status::Fail;
    assert_eq!(crowding(&outcome), Crowding::AfterReset);
    outcome.kernel_log = Some("NVRM: Xid 13".into());
    assert_eq!(crowding(&outcome), Crowding::Spoiled);
}
