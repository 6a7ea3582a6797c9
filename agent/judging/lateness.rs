//! Judges a kernel or an application that the driver did not finish in time.

use std::time::Duration;

use super::facts::AttemptFacts;
use crate::model::Status;

pub struct Lateness {
    pub status: Status,
    pub message: String,
}

/// Being late is a hang only if no other case could have slowed the attempt down.
///
/// `subject` starts the message, as in `the build`.
pub fn lateness(subject: &str, limit: Duration, attempt: &AttemptFacts) -> Lateness {
    let rounded_seconds = (limit.as_secs_f64() * 10.0).round() / 10.0;
    let message = format!("{subject} had not ended after {rounded_seconds} s");
    if attempt.ran_among_others {
        Lateness {
            status: Status::Blocked,
            message: format!("{message}, while other cases ran beside it"),
        }
    } else {
        Lateness {
            status: Status::Hang,
            message,
        }
    }
}
