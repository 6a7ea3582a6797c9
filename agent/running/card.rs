//! Lets several workers share one GPU.
//!
//! Nearly all of a case's time goes to starting a driver and to building, which is the host's work.
//! So workers do that side by side, and take turns for the rest. Only one has work on the card at
//! any time, and a lock-up is that one's.

use std::{
    fs,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::Result;
use parking_lot::{Mutex, MutexGuard};

use super::process::Worker;
use crate::agent::{
    interposer::shared::turn::{ASKED_FILE, GRANTED_FILE},
    interrupt::{self, Interrupted},
    system::os::LogTail,
};

const INTERRUPT_POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct SharedCard {
    turn: Mutex<()>,
    /// This counts hangs and logged faults. The reset that may follow one breaks every context.
    incidents: AtomicUsize,
    refuses_workers: AtomicBool,
}

impl SharedCard {
    pub fn incident_count(&self) -> usize {
        self.incidents.load(Ordering::Relaxed)
    }

    pub fn note_incident(&self) {
        self.incidents.fetch_add(1, Ordering::Relaxed);
    }

    /// Returns whether a worker has failed to start. The card may take only one process at a time.
    pub fn refuses_workers(&self) -> bool {
        self.refuses_workers.load(Ordering::Relaxed)
    }

    pub fn note_refused_worker(&self) {
        self.refuses_workers.store(true, Ordering::Relaxed);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TurnEvent {
    Begins,
    Ends,
}

/// What one session needs to take turns on a card.
#[derive(Clone)]
pub struct CardAccess<'a> {
    pub card: &'a SharedCard,
    /// This puts on disk what is about to run. If it fails, the turn is not granted.
    pub on_turn: Arc<dyn Fn(TurnEvent) -> Result<()> + Send + Sync + 'a>,
}

impl<'a> CardAccess<'a> {
    /// Returns an access whose turns are charged to no case, as those of the trivial kernel.
    pub fn unrecorded(card: &'a SharedCard) -> Self {
        Self {
            card,
            on_turn: Arc::new(|_| Ok(())),
        }
    }
}

pub enum TurnProgress {
    Unchanged,
    Granted,
    Failed(String),
}

/// The turn of one request, which its worker may or may not ask for. Dropping this ends the turn.
pub struct Turn<'a> {
    access: CardAccess<'a>,
    folder: PathBuf,
    lock: Option<MutexGuard<'a, ()>>,
    /// The worker has waited this long for other workers.
    pub waited: Duration,
    /// This starts with the turn, so that it holds no other case's faults.
    pub log_tail: Option<LogTail>,
}

impl<'a> Turn<'a> {
    pub fn new(access: &CardAccess<'a>, worker: &Worker) -> Self {
        Self {
            access: access.clone(),
            folder: worker.scratch_folder().to_owned(),
            lock: None,
            waited: Duration::ZERO,
            log_tail: None,
        }
    }

    /// If the worker has asked for its turn, waits until the card is free, and lets it go on.
    pub fn grant_if_asked(&mut self) -> Result<TurnProgress, Interrupted> {
        if self.lock.is_some() || !self.folder.join(ASKED_FILE).exists() {
            return Ok(TurnProgress::Unchanged);
        }

        let asked_at = Instant::now();
        while self.lock.is_none() {
            interrupt::check()?;
            self.lock = self.access.card.turn.try_lock_for(INTERRUPT_POLL_INTERVAL);
        }
        let granted = self.grant();
        self.waited = asked_at.elapsed();
        Ok(match granted {
            Ok(()) => TurnProgress::Granted,
            Err(error) => TurnProgress::Failed(format!("{error:#}")),
        })
    }

    fn grant(&mut self) -> Result<()> {
        (self.access.on_turn)(TurnEvent::Begins)?;
        self.log_tail = LogTail::open();
        Ok(fs::write(self.folder.join(GRANTED_FILE), "")?)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if self.lock.is_some() {
            // A journal that cannot be written stops the run at its next entry.
            (self.access.on_turn)(TurnEvent::Ends).ok();
        }
        for name in [ASKED_FILE, GRANTED_FILE] {
            fs::remove_file(self.folder.join(name)).ok();
        }
    }
}
