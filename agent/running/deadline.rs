//! Decides how much time a driver gets for one request.

use std::time::{Duration, Instant};

use crate::model::Plan;

/// A fresh worker on an ordinary machine runs the trivial kernel well within this time.
const USUAL_STARTUP_SECONDS: f64 = 5.0;
/// A deadline grows at most this many times for a slow machine, and as much again for a busy one.
pub const MAX_STRETCH: u32 = 10;
/// Listing devices or running the trivial kernel gets this long, whatever `--timeout` says.
const MIN_SETUP_SECONDS: f64 = 10.0;

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub limit: Duration,
    /// If this is set, each build has this long and does not count towards `limit`.
    pub build_limit: Option<Duration>,
    /// If this is set, time in which the worker prints does not count.
    pub excuses_printing: bool,
    /// The request is given up at this time, with no blame, whatever the limits say.
    pub cutoff: Option<Instant>,
}

impl Deadline {
    /// Returns the deadline for one attempt at a case.
    ///
    /// `timeout` is the value of `--timeout`, which is taken as it is. Without one, the deadline is
    /// stretched if this worker was slow to run the trivial kernel, which took `startup_seconds`.
    pub fn for_case(plan: &Plan, timeout: Option<f64>, startup_seconds: f64) -> Self {
        if let Some(seconds) = timeout {
            return Self {
                limit: Duration::from_secs_f64(seconds),
                build_limit: None,
                excuses_printing: false,
                cutoff: None,
            };
        }

        let slowness = startup_seconds / USUAL_STARTUP_SECONDS;
        let factor = slowness.clamp(1.0, MAX_STRETCH.into());
        let stretch = |seconds: f64| Duration::from_secs_f64(seconds * factor);
        Self {
            limit: stretch(plan.timeout_seconds()),
            build_limit: plan.build.timeout.map(stretch),
            excuses_printing: true,
            cutoff: None,
        }
    }

    pub fn cut_off_at(self, cutoff: Option<Instant>) -> Self {
        Self { cutoff, ..self }
    }

    /// Returns the deadline for work that is not a case's, which a small `--timeout` must not cut
    /// short.
    pub fn for_setup(timeout: Option<f64>) -> Self {
        let seconds = timeout
            .unwrap_or(Plan::DEFAULT_TIMEOUT_SECONDS)
            .max(MIN_SETUP_SECONDS);
        Self {
            limit: Duration::from_secs_f64(seconds),
            build_limit: None,
            excuses_printing: true,
            cutoff: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_machine_lengthens_a_cases_deadline_but_not_a_given_one() {
        let plan = Plan {
            timeout: Some(10.0),
            ..Plan::default()
        };
        let limit_seconds = |timeout, startup_seconds| {
            let deadline = Deadline::for_case(&plan, timeout, startup_seconds);
            deadline.limit.as_secs()
        };

        assert_eq!(limit_seconds(None, 1.0), 10);
        assert_eq!(limit_seconds(None, 15.0), 30);
        assert_eq!(limit_seconds(Some(2.0), 15.0), 2);
    }
}
