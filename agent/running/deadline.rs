//! When an attempt has had its time. Only time that the driver could use counts.

use std::{
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use super::processor_waits::Waits;
use crate::{
    agent::{judging::Overrun, protocol::Actor, system::procfs},
    model::{Plan, limits},
};

/// A fresh worker on an ordinary machine runs the trivial kernel well within this many seconds.
const USUAL_START: f64 = 5.0;
/// A deadline grows at most this many times, for a slow machine and again for a busy one.
const MOST_STRETCH: u32 = 10;
/// The least time that clmatrix itself has in one attempt, for making data and comparing it.
const OWN_WORK: Duration = Duration::from_secs(300);
/// A longer gap between two looks at the clock means that the agent itself was stopped.
const LONGEST_TICK: Duration = Duration::from_secs(1);
const SAMPLING: Duration = Duration::from_millis(250);

static PROCESSORS: LazyLock<u32> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, |count| count.get() as u32));

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub limit: Duration,
    /// For each build, which then does not count towards `limit`.
    pub build: Option<Duration>,
    /// Whether time in which the worker prints is left out.
    pub forgives_printing: bool,
}

impl Deadline {
    /// `given` is `--timeout`; `start` is how long this worker took for the trivial kernel.
    pub fn of(plan: &Plan, given: Option<f64>, start: f64) -> Self {
        if let Some(given) = given {
            let limit = Duration::from_secs_f64(given);
            return Self {
                limit,
                build: None,
                forgives_printing: false,
            };
        }
        let slowness = (start / USUAL_START).clamp(1.0, MOST_STRETCH.into());
        let stretched = |seconds: f64| Duration::from_secs_f64(seconds * slowness);
        Self {
            limit: stretched(plan.timeout.unwrap_or(Plan::TIMEOUT)),
            build: plan.build.timeout.map(stretched),
            forgives_printing: true,
        }
    }

    /// For work that is not the case's, and so is not cut short by a small `--timeout`.
    pub fn of_setup(given: Option<f64>, least: f64) -> Self {
        let limit = Duration::from_secs_f64(given.unwrap_or(Plan::TIMEOUT).max(least));
        Self {
            limit,
            build: None,
            forgives_printing: true,
        }
    }
}

/// Wall time, and the part of it that the driver could not use.
#[derive(Clone, Copy, Default)]
struct Spent {
    wall: Duration,
    forgiven: Duration,
    /// How long all processors would have taken for the driver's work. A driver with more threads
    /// than there are processors keeps itself waiting, and that is not forgiven.
    worked: Duration,
}

impl Spent {
    fn overrun(self, limit: Duration) -> Option<Overrun> {
        if self.wall.saturating_sub(self.forgiven).max(self.worked) >= limit {
            Some(Overrun::Late { limit })
        } else if self.wall >= limit * MOST_STRETCH {
            Some(Overrun::Starved)
        } else {
            None
        }
    }
}

pub struct Clock {
    deadline: Deadline,
    pid: u32,
    at_work: Actor,
    looked: Instant,
    sampled: Instant,
    /// The driver's time since the last sample.
    unsampled: Duration,
    waits: Waits,
    printed: usize,
    own_work: Duration,
    in_build: Option<Spent>,
    otherwise: Spent,
}

impl Clock {
    pub fn start(deadline: Deadline, pid: u32) -> Self {
        let now = Instant::now();
        Self {
            deadline,
            pid,
            at_work: Actor::Clmatrix,
            looked: now,
            sampled: now,
            unsampled: Duration::ZERO,
            waits: Waits::new(procfs::thread_times(pid)),
            printed: 0,
            own_work: Duration::ZERO,
            in_build: None,
            otherwise: Spent::default(),
        }
    }

    pub fn hand_to(&mut self, actor: Actor) {
        self.at_work = actor;
    }

    pub fn enter_build(&mut self) {
        self.in_build = self.deadline.build.map(|_| Spent::default());
    }

    pub fn leave_build(&mut self) {
        self.in_build = None;
    }

    /// To be called several times a second, with the bytes that the worker has printed so far.
    pub fn overrun(&mut self, printed: usize) -> Option<Overrun> {
        let now = Instant::now();
        let tick = (now - self.looked).min(LONGEST_TICK);
        self.looked = now;
        let drivers_tick = if self.at_work == Actor::Driver {
            tick
        } else {
            Duration::ZERO
        };
        self.own_work += tick - drivers_tick;
        if self.own_work >= OWN_WORK.max(self.deadline.limit) {
            return Some(Overrun::OwnWork);
        }

        self.unsampled += drivers_tick;
        let (spent, limit) = self.account();
        spent.wall += drivers_tick;
        let seems_late = spent.overrun(limit).is_some();
        if !seems_late && now - self.sampled < SAMPLING {
            return None;
        }
        self.sample(now, printed);
        let (spent, limit) = self.account();
        spent.overrun(limit)
    }

    /// The time that is running, with its limit.
    fn account(&mut self) -> (&mut Spent, Duration) {
        match (&mut self.in_build, self.deadline.build) {
            (Some(spent), Some(limit)) => (spent, limit),
            _ => (&mut self.otherwise, self.deadline.limit),
        }
    }

    /// Books what the driver did with its time since the last sample.
    fn sample(&mut self, now: Instant, printed: usize) {
        let sample = self
            .waits
            .sample(procfs::thread_times(self.pid), now - self.sampled);
        let drivers_time = std::mem::take(&mut self.unsampled);
        // Some drivers write a byte at a time, which is slow through a pipe. An endless loop
        // prints more than any case can expect.
        let is_printing = printed > self.printed && printed <= limits::EXPECTED_OUTPUT;
        self.printed = printed;
        self.sampled = now;
        let is_forgiven = is_printing && self.deadline.forgives_printing;
        let (spent, _) = self.account();
        if is_forgiven {
            spent.forgiven += drivers_time;
        } else if !drivers_time.is_zero() {
            spent.forgiven += sample.waited;
            spent.worked += (sample.ran / *PROCESSORS).min(drivers_time);
        }
        spent.forgiven = spent.forgiven.min(spent.wall);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_time_that_the_driver_could_use_makes_it_late() {
        let limit = Duration::from_secs(30);
        let after = |wall, forgiven| {
            let [wall, forgiven] = [wall, forgiven].map(Duration::from_secs);
            Spent {
                wall,
                forgiven,
                worked: Duration::ZERO,
            }
            .overrun(limit)
        };
        assert_eq!(after(29, 0), None);
        assert_eq!(after(30, 0), Some(Overrun::Late { limit }));
        assert_eq!(after(50, 25), None);
        assert_eq!(after(55, 25), Some(Overrun::Late { limit }));
        assert_eq!(after(300, 290), Some(Overrun::Starved));

        let crowding_itself = Spent {
            wall: limit,
            forgiven: limit,
            worked: limit,
        };
        assert_eq!(
            crowding_itself.overrun(limit),
            Some(Overrun::Late { limit })
        );
    }

    #[test]
    fn a_slow_machine_lengthens_a_cases_deadline_but_not_a_given_one() {
        let plan = Plan {
            timeout: Some(10.0),
            ..Plan::default()
        };
        let seconds = |given, start| Deadline::of(&plan, given, start).limit.as_secs();
        assert_eq!(
            [
                seconds(None, 1.0),
                seconds(None, 15.0),
                seconds(Some(2.0), 15.0)
            ],
            [10, 30, 2]
        );
    }
}
