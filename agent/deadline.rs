//! When an attempt has had its time.

use std::time::{Duration, Instant};

use super::system::procfs::Waits;
use crate::model::{Plan, limits};

/// A fresh worker on an ordinary machine runs the trivial kernel well within this many seconds.
const USUAL_START: f64 = 5.0;
/// A deadline grows at most this many times, for a slow machine and again for a busy one.
const MOST_STRETCH: u32 = 10;
/// A longer gap between two looks at the clock means that the agent itself was stopped.
const LONGEST_TICK: Duration = Duration::from_secs(1);
const SAMPLING: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub limit: Duration,
    /// For each build, which then does not count towards `limit`.
    pub build: Option<Duration>,
    /// Time that the worker spends waiting for a processor, or printing, does not count.
    pub lenient: bool,
}

impl Deadline {
    /// `given` is `--timeout`; `start` is how long this worker took for the trivial kernel.
    pub fn of(plan: &Plan, given: Option<f64>, start: f64) -> Self {
        if let Some(given) = given {
            return Self { limit: Duration::from_secs_f64(given), build: None, lenient: false };
        }
        let slowness = (start / USUAL_START).clamp(1.0, MOST_STRETCH.into());
        let stretched = |seconds: f64| Duration::from_secs_f64(seconds * slowness);
        Self {
            limit: stretched(plan.timeout.unwrap_or(Plan::TIMEOUT)),
            build: plan.build.timeout.map(stretched),
            lenient: true,
        }
    }

    /// For work that is not the case's, and so is not cut short by a small `--timeout`.
    pub fn of_setup(given: Option<f64>, least: f64) -> Self {
        let limit = Duration::from_secs_f64(given.unwrap_or(Plan::TIMEOUT).max(least));
        Self { limit, build: None, lenient: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    /// `crowded`: it may have been short of a processor.
    Late { limit: Duration, crowded: bool },
    /// It hardly got a processor, or kept on printing, so nothing can be said.
    Starved,
}

/// Wall time, and the part of it spent waiting for a processor or printing.
#[derive(Clone, Copy, Default)]
struct Spent {
    wall: Duration,
    waiting: Duration,
}

pub struct Clock {
    deadline: Deadline,
    pid: u32,
    looked: Instant,
    sampled: Instant,
    waits: Option<Waits>,
    printed: usize,
    in_build: Option<Spent>,
    otherwise: Spent,
}

impl Clock {
    pub fn start(deadline: Deadline, pid: u32) -> Self {
        let (now, waits) = (Instant::now(), Waits::of(pid));
        let otherwise = Spent::default();
        Self {
            deadline,
            pid,
            looked: now,
            sampled: now,
            waits,
            printed: 0,
            in_build: None,
            otherwise,
        }
    }

    pub fn enter_build(&mut self) {
        self.in_build = self.deadline.build.map(|_| Spent::default());
    }

    pub fn leave_build(&mut self) {
        self.in_build = None;
    }

    /// To be called several times a second, with the bytes that the worker has printed so far.
    pub fn overrun(&mut self, printed: usize) -> Option<Overrun> {
        let (spent, limit) = match (&mut self.in_build, self.deadline.build) {
            (Some(spent), Some(limit)) => (spent, limit),
            _ => (&mut self.otherwise, self.deadline.limit),
        };
        let now = Instant::now();
        spent.wall += (now - self.looked).min(LONGEST_TICK);
        self.looked = now;
        if now - self.sampled >= SAMPLING {
            let waits = Waits::of(self.pid);
            let waited = waits.as_ref().zip(self.waits.as_ref()).map(|(it, then)| it.since(then));
            // Some drivers write a byte at a time, which is slow through a pipe. An endless loop
            // prints more than any case can expect.
            let is_printing = printed > self.printed && printed <= limits::EXPECTED_OUTPUT;
            let sample = (now - self.sampled).min(LONGEST_TICK);
            spent.waiting +=
                if is_printing { sample } else { waited.unwrap_or_default().min(sample) };
            (self.waits, self.printed, self.sampled) = (waits, printed, now);
        }
        judge(*spent, limit, self.deadline.lenient, self.waits.is_some())
    }
}

fn judge(spent: Spent, limit: Duration, lenient: bool, waits_known: bool) -> Option<Overrun> {
    let forgiven = if lenient { spent.waiting } else { Duration::ZERO };
    if spent.wall.saturating_sub(forgiven) >= limit {
        let crowded = !waits_known || spent.waiting - forgiven > limit / 10;
        return Some(Overrun::Late { limit, crowded });
    }
    (spent.wall >= limit * MOST_STRETCH).then_some(Overrun::Starved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_for_a_processor_is_forgiven_only_under_a_lenient_deadline() {
        let limit = Duration::from_secs(30);
        let after = |wall, waiting, lenient| {
            let [wall, waiting] = [wall, waiting].map(Duration::from_secs);
            judge(Spent { wall, waiting }, limit, lenient, true)
        };
        assert_eq!(after(29, 0, true), None);
        assert_eq!(after(30, 0, true), Some(Overrun::Late { limit, crowded: false }));
        assert_eq!(after(50, 25, true), None);
        assert_eq!(after(30, 25, false), Some(Overrun::Late { limit, crowded: true }));
        assert_eq!(after(300, 290, true), Some(Overrun::Starved));
    }

    #[test]
    fn a_slow_machine_lengthens_a_cases_deadline_but_not_a_given_one() {
        let plan = Plan { timeout: Some(10.0), ..Plan::default() };
        let seconds = |given, start| Deadline::of(&plan, given, start).limit.as_secs();
        assert_eq!(
            [seconds(None, 1.0), seconds(None, 15.0), seconds(Some(2.0), 15.0)],
            [10, 30, 2]
        );
    }
}
