//! Tells when a request has missed its deadline. Only time that the driver could use counts.

use std::{
    mem,
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use super::{
    deadline::{Deadline, MAX_STRETCH},
    processor_waits::ProcessorWaits,
};
use crate::{
    agent::{judging::TimeoutCause, protocol::Actor, system::procfs},
    model::limits,
};

/// In one attempt, clmatrix itself has at least this long to make data and compare it.
const MIN_OWN_TIME_LIMIT: Duration = Duration::from_secs(300);
/// A longer gap between two ticks means that the agent itself was stopped.
const MAX_TICK: Duration = Duration::from_secs(1);
const SAMPLE_INTERVAL: Duration = Duration::from_millis(250);

static PROCESSOR_COUNT: LazyLock<u32> = LazyLock::new(|| match thread::available_parallelism() {
    Ok(count) => count.get() as u32,
    Err(_) => 1,
});

/// Measures the driver's time against one limit.
struct Timer {
    limit: Duration,
    wall_time: Duration,
    /// The driver could not use this part of the wall time.
    excused_time: Duration,
    /// All processors together would have taken this long for the driver's work. A driver with more
    /// threads than there are processors keeps itself waiting, and that is not excused.
    busy_time: Duration,
}

impl Timer {
    fn new(limit: Duration) -> Self {
        Self {
            limit,
            wall_time: Duration::ZERO,
            excused_time: Duration::ZERO,
            busy_time: Duration::ZERO,
        }
    }

    fn overrun(&self) -> Option<TimeoutCause> {
        let usable_time = self.wall_time.saturating_sub(self.excused_time);
        if usable_time >= self.limit || self.busy_time >= self.limit {
            Some(TimeoutCause::DriverLate { limit: self.limit })
        } else if self.wall_time >= self.limit * MAX_STRETCH {
            Some(TimeoutCause::Starved)
        } else {
            None
        }
    }
}

/// Divides the time of one request between the driver and clmatrix's own code in the worker.
pub struct Clock {
    deadline: Deadline,
    worker_pid: u32,
    /// This says whose code the worker is running now.
    actor: Actor,
    last_tick: Instant,

    /// The worker has spent this long in clmatrix's own code.
    own_time: Duration,
    main_timer: Timer,
    /// During a build that has a limit of its own, this runs in place of the main timer.
    build_timer: Option<Timer>,

    last_sample: Instant,
    driver_time_since_sample: Duration,
    printed_bytes_at_sample: usize,
    processor_waits: ProcessorWaits,
}

impl Clock {
    pub fn start(deadline: Deadline, worker_pid: u32) -> Self {
        let now = Instant::now();
        Self {
            deadline,
            worker_pid,
            actor: Actor::Clmatrix,
            last_tick: now,
            own_time: Duration::ZERO,
            main_timer: Timer::new(deadline.limit),
            build_timer: None,
            last_sample: now,
            driver_time_since_sample: Duration::ZERO,
            printed_bytes_at_sample: 0,
            processor_waits: ProcessorWaits::new(procfs::thread_times(worker_pid)),
        }
    }

    /// Charges the time from now on to `actor`.
    pub fn switch_to(&mut self, actor: Actor) {
        self.actor = actor;
    }

    /// Charges the time from now on to the driver, which runs in this process and not in the worker.
    pub fn follow_application(&mut self, pid: u32) {
        self.actor = Actor::Driver;
        self.worker_pid = pid;
        self.processor_waits = ProcessorWaits::new(procfs::thread_times(pid));
        // An application that prints its progress is not waiting for the pipe.
        self.deadline.excuses_printing = false;
    }

    /// Charges nobody for the time since the last tick, in which the worker waited for its turn.
    pub fn skip_wait(&mut self) {
        self.last_tick = Instant::now();
    }

    pub fn enter_build(&mut self) {
        self.build_timer = self.deadline.build_limit.map(Timer::new);
    }

    pub fn leave_build(&mut self) {
        self.build_timer = None;
    }

    /// Charges the time since the last tick, and returns how the deadline was missed, if it was.
    ///
    /// Call this several times a second, with the bytes that the request has printed so far.
    pub fn tick(&mut self, printed_bytes: usize) -> Option<TimeoutCause> {
        let now = Instant::now();
        let elapsed = (now - self.last_tick).min(MAX_TICK);
        self.last_tick = now;

        match self.actor {
            Actor::Clmatrix => self.own_time += elapsed,
            Actor::Driver => {
                self.driver_time_since_sample += elapsed;
                self.running_timer().wall_time += elapsed;
            }
        }
        if self.own_time >= MIN_OWN_TIME_LIMIT.max(self.deadline.limit) {
            return Some(TimeoutCause::OwnWork);
        }

        // A sample may excuse some of the time, so no driver is called late without a new one.
        let seems_late = self.running_timer().overrun().is_some();
        let is_sample_due = now - self.last_sample >= SAMPLE_INTERVAL;
        if !seems_late && !is_sample_due {
            return None;
        }
        self.take_sample(now, printed_bytes);
        self.running_timer().overrun()
    }

    fn running_timer(&mut self) -> &mut Timer {
        self.build_timer.as_mut().unwrap_or(&mut self.main_timer)
    }

    /// Finds out how much of its time since the last sample the driver could use.
    fn take_sample(&mut self, now: Instant, printed_bytes: usize) {
        let thread_times = procfs::thread_times(self.worker_pid);
        let sample = self
            .processor_waits
            .sample(thread_times, now - self.last_sample);
        let driver_time = mem::take(&mut self.driver_time_since_sample);
        let was_printing = self.is_excused_for_printing(printed_bytes);
        self.printed_bytes_at_sample = printed_bytes;
        self.last_sample = now;

        let timer = self.running_timer();
        if was_printing {
            timer.excused_time += driver_time;
        } else if !driver_time.is_zero() {
            timer.excused_time += sample.longest_wait;
            timer.busy_time += (sample.processor_time / *PROCESSOR_COUNT).min(driver_time);
        }
        timer.excused_time = timer.excused_time.min(timer.wall_time);
    }

    /// Some drivers write a byte at a time, which is slow through a pipe. An endless loop is not
    /// excused for long, since it prints more than any case can expect.
    fn is_excused_for_printing(&self, printed_bytes: usize) -> bool {
        let has_printed_more = printed_bytes > self.printed_bytes_at_sample;
        let could_be_expected = printed_bytes <= limits::EXPECTED_OUTPUT;
        self.deadline.excuses_printing && has_printed_more && could_be_expected
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Duration = Duration::from_secs(30);
    const LATE: Option<TimeoutCause> = Some(TimeoutCause::DriverLate { limit: LIMIT });

    fn overrun_after(wall_seconds: u64, excused_seconds: u64) -> Option<TimeoutCause> {
        let timer = Timer {
            wall_time: Duration::from_secs(wall_seconds),
            excused_time: Duration::from_secs(excused_seconds),
            ..Timer::new(LIMIT)
        };
        timer.overrun()
    }

    #[test]
    fn only_time_that_the_driver_could_use_makes_it_late() {
        assert_eq!(overrun_after(29, 0), None);
        assert_eq!(overrun_after(30, 0), LATE);
        assert_eq!(overrun_after(50, 25), None);
        assert_eq!(overrun_after(55, 25), LATE);
        assert_eq!(overrun_after(300, 290), Some(TimeoutCause::Starved));
    }

    #[test]
    fn a_driver_that_keeps_its_own_threads_waiting_is_late() {
        let timer = Timer {
            limit: LIMIT,
            wall_time: LIMIT,
            excused_time: LIMIT,
            busy_time: LIMIT,
        };
        assert_eq!(timer.overrun(), LATE);
    }
}
