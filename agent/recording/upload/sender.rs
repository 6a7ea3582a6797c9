//! The thread that empties the spool.

use std::{collections::HashSet, io, sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use parking_lot::{Condvar, Mutex};

use super::{
    RejectedDocument,
    remote::{Failure, Remote},
    spool::{Name, Spool},
};

/// With jitter, so that a fleet does not come back to a restarted server all at once.
const BACK_OFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(250))
    .with_max_delay(Duration::from_secs(30))
    .with_jitter()
    .without_max_times();

/// What the thread and its owner tell each other.
#[derive(Default)]
pub struct Progress {
    /// Whether there is something that the thread has not looked at yet.
    pub news: bool,
    /// Nothing more will be added.
    pub finishing: bool,
    /// The thread has nothing left to try, or its owner has stopped waiting.
    pub ended: bool,
    /// The machine whose heartbeat is still to be sent.
    pub heartbeat: Option<String>,
    pub sent: usize,
    pub refused: Vec<RejectedDocument>,
    /// Why the last pass left something behind.
    pub failure: Option<Failure>,
}

pub struct Sender {
    pub spool: Spool,
    remote: Remote,
    progress: Mutex<Progress>,
    changed: Condvar,
}

impl Sender {
    pub fn new(spool: Spool, remote: Remote) -> Arc<Self> {
        Arc::new(Self {
            spool,
            remote,
            progress: Mutex::default(),
            changed: Condvar::new(),
        })
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut Progress) -> T) -> T {
        let changed = change(&mut self.progress.lock());
        self.changed.notify_all();
        changed
    }

    pub fn wait_until(&self, longest: Duration, done: impl Fn(&Progress) -> bool) {
        self.changed
            .wait_while_for(&mut self.progress.lock(), |now| !done(now), longest);
    }

    /// Sends, and waits for more or backs off, until there is nothing left to try.
    pub fn run(&self) {
        let mut delays = BACK_OFF.build();
        while !self.progress.lock().ended {
            let (last_call, sent_before) = self.update(|progress| {
                progress.news = false;
                (progress.finishing, progress.sent)
            });
            let failure = self.pass().err();
            let failed = failure.is_some();
            let worth_retrying =
                matches!(failure, Some(Failure::Unavailable(_) | Failure::Choked(_)));
            let moved = self.update(|progress| {
                progress.failure = failure;
                progress.ended |= last_call && !worth_retrying;
                progress.sent > sent_before
            });

            if failed {
                // New documents do not cut a back-off short. The call to finish does, once.
                let delay = delays.next().unwrap_or_default();
                self.wait_until(delay, |now| now.ended || now.finishing != last_call);
            } else {
                self.wait_until(Duration::MAX, |now| now.ended || now.finishing || now.news);
            }
            if moved || !failed || self.progress.lock().finishing != last_call {
                delays = BACK_OFF.build();
            }
        }
    }

    /// Offers each waiting document once, oldest first.
    fn pass(&self) -> Result<(), Failure> {
        let mut outcome = Ok(());
        // A run's last document must not overtake its others: a finished run takes no more.
        let mut held_back = HashSet::new();
        for name in &self
            .spool
            .waiting()
            .map_err(|error| self.unusable(&error))?
        {
            if held_back.contains(name.run()) {
                continue;
            }
            match self.offer(name) {
                Err(failure @ Failure::Choked(_)) => {
                    held_back.insert(name.run());
                    outcome = Err(failure);
                }
                other => other?,
            }
        }

        let heartbeat = self.progress.lock().heartbeat.clone();
        if let Some(machine) = heartbeat {
            self.remote.send_heartbeat(&machine)?;
            self.progress.lock().heartbeat = None;
        }
        outcome
    }

    fn offer(&self, name: &Name) -> Result<(), Failure> {
        let unusable = |error| self.unusable(&error);
        let Some(document) = self.spool.read(name).map_err(unusable)? else {
            return Ok(());
        };
        match self.remote.send_run(&document) {
            Ok(()) => {
                self.spool.remove(name).map_err(unusable)?;
                self.progress.lock().sent += 1;
            }
            Err(Failure::Refused(why)) => {
                let file = self.spool.set_aside(name).map_err(unusable)?;
                self.progress
                    .lock()
                    .refused
                    .push(RejectedDocument { file, why });
            }
            Err(failure) => return Err(failure),
        }
        Ok(())
    }

    fn unusable(&self, error: &io::Error) -> Failure {
        Failure::Choked(format!(
            "cannot use {}: {error}",
            self.spool.folder().display()
        ))
    }
}
