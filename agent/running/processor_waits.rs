//! Measures how long a worker has had to wait for a processor.

use std::{collections::HashMap, mem, time::Duration};

use crate::agent::system::procfs::ThreadTimes;

/// Remembers each thread of one worker, by its id, as it was at the last sample.
pub struct ProcessorWaits {
    threads: HashMap<u32, ThreadState>,
}

#[derive(Clone, Copy, Default)]
struct ThreadState {
    times: ThreadTimes,
    /// This much of a wait that has not ended has been counted already.
    counted_ahead: Duration,
}

impl ThreadState {
    fn new(times: ThreadTimes) -> Self {
        Self {
            times,
            counted_ahead: Duration::ZERO,
        }
    }
}

/// What a worker's threads did between two samples.
#[derive(Default)]
pub struct Sample {
    /// This is the wait of the one thread that waited longest.
    pub longest_wait: Duration,
    /// This is the sum over all threads.
    pub processor_time: Duration,
}

impl ProcessorWaits {
    pub fn new(thread_times: HashMap<u32, ThreadTimes>) -> Self {
        let threads = thread_times
            .into_iter()
            .map(|(id, times)| (id, ThreadState::new(times)))
            .collect();
        Self { threads }
    }

    /// Returns what has happened since the last sample, which was taken `elapsed` ago.
    ///
    /// Linux reports a wait all at once, when it ends. That can be after the deadline, so a thread
    /// that is ready and has not run counts as waiting meanwhile.
    pub fn sample(&mut self, thread_times: HashMap<u32, ThreadTimes>, elapsed: Duration) -> Sample {
        let previous_threads = mem::take(&mut self.threads);
        let mut sample = Sample::default();
        for (id, times) in thread_times {
            let previous = previous_threads.get(&id).copied().unwrap_or_default();
            let reported_wait = times.waited.saturating_sub(previous.times.waited);
            let is_still_waiting = times.is_runnable_or_stopped && times.ran == previous.times.ran;

            let mut current = ThreadState::new(times);
            let wait = if is_still_waiting {
                let counted = previous.counted_ahead + elapsed;
                current.counted_ahead = counted.saturating_sub(reported_wait);
                elapsed
            } else {
                reported_wait.saturating_sub(previous.counted_ahead)
            };
            self.threads.insert(id, current);

            sample.longest_wait = sample.longest_wait.max(wait);
            sample.processor_time += times.ran.saturating_sub(previous.times.ran);
        }
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ready(ran_ms: u64, waited_ms: u64) -> ThreadTimes {
        ThreadTimes {
            ran: Duration::from_millis(ran_ms),
            waited: Duration::from_millis(waited_ms),
            is_runnable_or_stopped: true,
        }
    }

    fn asleep(ran_ms: u64, waited_ms: u64) -> ThreadTimes {
        ThreadTimes {
            is_runnable_or_stopped: false,
            ..ready(ran_ms, waited_ms)
        }
    }

    /// Samples one thread every 250 ms, and returns the wait that is counted for each interval.
    fn counted_waits_ms(samples: &[ThreadTimes]) -> Vec<u128> {
        let one_thread = |times: &ThreadTimes| HashMap::from([(1, *times)]);
        let mut waits = ProcessorWaits::new(one_thread(&samples[0]));
        samples[1..]
            .iter()
            .map(|times| waits.sample(one_thread(times), Duration::from_millis(250)))
            .map(|sample| sample.longest_wait.as_millis())
            .collect()
    }

    #[test]
    fn a_long_wait_counts_while_it_lasts_and_only_once() {
        let starved = [
            ready(5, 0),
            ready(5, 0),
            ready(5, 0),
            ready(9, 900),
            ready(259, 900),
        ];
        assert_eq!(counted_waits_ms(&starved), [250, 250, 400, 0]);
    }

    #[test]
    fn a_thread_that_sleeps_is_not_waiting() {
        let sleeping = [asleep(5, 70), asleep(5, 70), asleep(6, 80)];
        assert_eq!(counted_waits_ms(&sleeping), [0, 10]);
    }
}
