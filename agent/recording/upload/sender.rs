//! Empties the spool on a thread of its own, and backs off while the server is in trouble.

use std::{collections::HashSet, io, mem, path::PathBuf, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use parking_lot::{Condvar, Mutex};

use super::{
    remote::{Remote, SendFailure},
    spool::{DocumentName, Spool},
};

/// The delays have jitter, so that a fleet does not come back to a restarted server all at once.
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(250))
    .with_max_delay(Duration::from_secs(30))
    .with_jitter()
    .without_max_times();

/// A document that the server will never take as it is.
#[derive(Debug)]
pub struct RefusedDocument {
    /// The document has been set aside here.
    pub file: PathBuf,
    pub reason: String,
}

/// What the sender has done so far.
#[derive(Default)]
pub struct SenderReport {
    pub sent_count: usize,
    pub refused: Vec<RefusedDocument>,
    /// This names the machine whose heartbeat is still to be sent.
    pub pending_heartbeat: Option<String>,
    /// If the last round left something unsent, this says why.
    pub last_failure: Option<SendFailure>,
}

/// What the sending thread and the uploader share.
#[derive(Default)]
struct SenderState {
    /// Something has been queued since the current round began.
    has_new_work: bool,
    /// Nothing more will be queued.
    is_finishing: bool,
    /// The thread has nothing left to try, or the uploader has stopped waiting for it.
    has_stopped: bool,
    report: SenderReport,
}

pub struct Sender {
    spool: Spool,
    remote: Remote,
    state: Mutex<SenderState>,
    state_changed: Condvar,
}

/// The uploader calls these.
impl Sender {
    pub fn new(spool: Spool, remote: Remote) -> Self {
        Self {
            spool,
            remote,
            state: Mutex::default(),
            state_changed: Condvar::new(),
        }
    }

    pub fn spool(&self) -> &Spool {
        &self.spool
    }

    pub fn sent_count(&self) -> usize {
        self.state.lock().report.sent_count
    }

    pub fn has_stopped(&self) -> bool {
        self.state.lock().has_stopped
    }

    pub fn notify_of_new_documents(&self) {
        self.update(|state| state.has_new_work = true);
    }

    pub fn queue_heartbeat(&self, machine: &str) {
        self.update(|state| {
            state.report.pending_heartbeat = Some(machine.to_owned());
            state.has_new_work = true;
        });
    }

    /// Lets the thread stop once it has nothing left to try.
    pub fn begin_finishing(&self) {
        self.update(|state| state.is_finishing = true);
    }

    pub fn wait_until_stopped(&self, timeout: Duration) {
        self.wait_until(timeout, |state| state.has_stopped);
    }

    /// Lets the thread start no further round. This does not wait for the current one.
    pub fn stop(&self) {
        self.update(|state| state.has_stopped = true);
    }

    pub fn stop_and_report(&self) -> SenderReport {
        self.update(|state| {
            state.has_stopped = true;
            mem::take(&mut state.report)
        })
    }

    /// Changes the state, and wakes whoever waits for a change.
    fn update<T>(&self, change: impl FnOnce(&mut SenderState) -> T) -> T {
        let returned = change(&mut self.state.lock());
        self.state_changed.notify_all();
        returned
    }

    fn wait_until(&self, timeout: Duration, is_done: impl Fn(&SenderState) -> bool) {
        let mut state = self.state.lock();
        self.state_changed
            .wait_while_for(&mut state, |state| !is_done(state), timeout);
    }
}

/// These run on the sending thread.
impl Sender {
    /// Sends in rounds until it is stopped. Between two rounds it waits for more, or backs off.
    pub fn run(&self) {
        let mut delays = BACKOFF.build();
        while !self.has_stopped() {
            let sent_before = self.sent_count();
            let was_finishing = self.update(|state| {
                state.has_new_work = false;
                state.is_finishing
            });

            let failure = self.send_round().err();
            let has_failed = failure.is_some();
            let is_worth_retrying = failure.as_ref().is_some_and(SendFailure::is_temporary);
            self.update(|state| {
                state.report.last_failure = failure;
                if was_finishing && !is_worth_retrying {
                    state.has_stopped = true;
                }
            });

            if !has_failed {
                self.wait_for_new_work();
                delays = BACKOFF.build();
                continue;
            }

            // New documents do not cut a back-off short. The call to finish does, once.
            let has_begun_finishing = |state: &SenderState| state.is_finishing && !was_finishing;
            let delay = delays.next().unwrap_or_default();
            self.wait_until(delay, |state| {
                state.has_stopped || has_begun_finishing(state)
            });

            let has_sent_some = self.sent_count() > sent_before;
            if has_sent_some || has_begun_finishing(&self.state.lock()) {
                delays = BACKOFF.build();
            }
        }
    }

    fn wait_for_new_work(&self) {
        self.wait_until(Duration::MAX, |state| {
            state.has_new_work || state.is_finishing || state.has_stopped
        });
    }

    /// Offers each waiting document once, oldest first, and then the heartbeat.
    fn send_round(&self) -> Result<(), SendFailure> {
        let waiting = self
            .spool
            .waiting()
            .map_err(|error| self.spool_failure(&error))?;

        let mut round_result = Ok(());
        // A run's last document must not overtake its others, since a finished run takes no more.
        let mut held_back_runs = HashSet::new();
        for name in &waiting {
            if held_back_runs.contains(name.run_hash()) {
                continue;
            }
            match self.send_document(name) {
                Ok(()) => {}
                Err(failure @ SendFailure::DocumentFailed(_)) => {
                    held_back_runs.insert(name.run_hash());
                    round_result = Err(failure);
                }
                Err(failure) => return Err(failure),
            }
        }

        self.send_pending_heartbeat()?;
        round_result
    }

    /// A refusal is no failure here: the document is set aside, and the round goes on.
    fn send_document(&self, name: &DocumentName) -> Result<(), SendFailure> {
        let spool_failure = |error| self.spool_failure(&error);
        let Some(document) = self.spool.read(name).map_err(spool_failure)? else {
            return Ok(());
        };

        match self.remote.send_run(&document) {
            Ok(()) => {
                self.spool.remove(name).map_err(spool_failure)?;
                self.state.lock().report.sent_count += 1;
                Ok(())
            }
            Err(SendFailure::DocumentRefused(reason)) => {
                let file = self.spool.set_aside(name).map_err(spool_failure)?;
                let refused = RefusedDocument { file, reason };
                self.state.lock().report.refused.push(refused);
                Ok(())
            }
            Err(failure) => Err(failure),
        }
    }

    fn send_pending_heartbeat(&self) -> Result<(), SendFailure> {
        let machine = self.state.lock().report.pending_heartbeat.clone();
        if let Some(machine) = machine {
            self.remote.send_heartbeat(&machine)?;
            self.state.lock().report.pending_heartbeat = None;
        }
        Ok(())
    }

    fn spool_failure(&self, error: &io::Error) -> SendFailure {
        let folder = self.spool.folder().display();
        SendFailure::DocumentFailed(format!("cannot use {folder}: {error}"))
    }
}
