//! How long a worker has gone without a processor.

use std::{collections::HashMap, time::Duration};

use crate::agent::system::procfs::ThreadTimes;

/// The threads of one worker, as they were at the last sample.
pub struct Waits(HashMap<u32, Thread>);

#[derive(Clone, Copy, Default)]
struct Thread {
    times: ThreadTimes,
    /// So much of a wait that has not ended has been counted already.
    counted_ahead: Duration,
}

/// What a worker's threads did between two samples.
#[derive(Default)]
pub struct Sample {
    /// The longest that one of them waited.
    pub waited: Duration,
    /// The processor time of all together.
    pub ran: Duration,
}

impl Waits {
    pub fn new(threads: HashMap<u32, ThreadTimes>) -> Self {
        let thread = |times| Thread {
            times,
            counted_ahead: Duration::ZERO,
        };
        Self(
            threads
                .into_iter()
                .map(|(id, times)| (id, thread(times)))
                .collect(),
        )
    }

    /// The last sample was taken `elapsed` ago.
    ///
    /// Linux reports a wait all at once, when it ends. That can be after the deadline, so a thread
    /// that is ready and has not run counts as waiting meanwhile.
    pub fn sample(&mut self, threads: HashMap<u32, ThreadTimes>, elapsed: Duration) -> Sample {
        let earlier = std::mem::take(&mut self.0);
        let mut sample = Sample::default();
        for (id, times) in threads {
            let before = earlier.get(&id).copied().unwrap_or_default();
            let mut thread = Thread {
                times,
                counted_ahead: Duration::ZERO,
            };
            let reported = times.waited.saturating_sub(before.times.waited);
            let mut waited = reported.saturating_sub(before.counted_ahead);
            if times.is_ready && times.ran == before.times.ran {
                waited = elapsed;
                thread.counted_ahead = (before.counted_ahead + elapsed).saturating_sub(reported);
            }
            sample.waited = sample.waited.max(waited);
            sample.ran += times.ran.saturating_sub(before.times.ran);
            self.0.insert(id, thread);
        }
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sample is one thread's milliseconds run and waited, and whether it is ready.
    fn counted(samples: &[(u64, u64, bool)]) -> Vec<u128> {
        let threads = |&(ran, waited, is_ready): &(u64, u64, bool)| {
            let [ran, waited] = [ran, waited].map(Duration::from_millis);
            HashMap::from([(
                1,
                ThreadTimes {
                    ran,
                    waited,
                    is_ready,
                },
            )])
        };
        let mut waits = Waits::new(threads(&samples[0]));
        let mut next = |sample| waits.sample(threads(sample), Duration::from_millis(250));
        samples[1..]
            .iter()
            .map(|sample| next(sample).waited.as_millis())
            .collect()
    }

    #[test]
    fn a_long_wait_counts_while_it_lasts_and_only_once() {
        let starved = [
            (5, 0, true),
            (5, 0, true),
            (5, 0, true),
            (9, 900, true),
            (259, 900, true),
        ];
        assert_eq!(counted(&starved), [250, 250, 400, 0]);
    }

    #[test]
    fn a_thread_that_sleeps_is_not_waiting() {
        assert_eq!(
            counted(&[(5, 70, false), (5, 70, false), (6, 80, false)]),
            [0, 10]
        );
    }
}
