//! Looks for the first change that keeps the fault, with a thread for each set of drivers.

use std::{
    collections::HashSet,
    sync::mpsc::{self, Sender},
    thread,
    time::Instant,
};

use anyhow::Result;
use parking_lot::Mutex;

use super::{
    change::{Change, ChangeKey},
    drivers::Drivers,
    oracle::{Accepted, Oracle},
};
use crate::{
    agent::interrupt::{self, Interrupted},
    model::{Plan, Revision},
};

#[derive(Debug, thiserror::Error)]
#[error("the time is up")]
pub struct OutOfTime;

/// What is not worth another try.
#[derive(Default)]
pub struct Rejections {
    /// These may hold once more of the Plan has gone, so each pass starts without any.
    pub changes: HashSet<ChangeKey>,
    candidates: HashSet<Revision>,
}

pub struct Search<'a> {
    pub oracle: &'a Oracle,
    pub smallest: &'a Plan,
    pub changes: &'a [Change<'a>],
    /// Each candidate goes through this before it is tested.
    pub finish_candidate: &'a (dyn Fn(Plan) -> Plan + Sync),
    pub deadline: Instant,
}

struct Progress<'a> {
    next_change: usize,
    rejections: &'a mut Rejections,
    /// These are being tested, or have held.
    taken: HashSet<Revision>,
    /// These hold the index of each change that has held, and what came of it.
    accepted: Vec<(usize, Accepted)>,
}

impl Search<'_> {
    /// Returns `None` if no change holds.
    pub fn run(
        &self,
        lanes: &mut [Drivers],
        rejections: &mut Rejections,
        mut on_try: impl FnMut(),
    ) -> Result<Option<Accepted>> {
        let progress = Mutex::new(Progress {
            next_change: 0,
            rejections,
            taken: HashSet::new(),
            accepted: Vec::new(),
        });
        let (try_sender, tries) = mpsc::channel();
        thread::scope(|scope| {
            for drivers in lanes {
                let try_sender = try_sender.clone();
                let progress = &progress;
                // An interruption is noticed again below.
                scope.spawn(move || self.work(drivers, progress, &try_sender).ok());
            }
            drop(try_sender);
            tries.iter().for_each(|()| on_try());
        });

        let accepted = progress.into_inner().accepted.into_iter();
        if let Some((index, first)) = accepted.min_by_key(|(index, _)| *index) {
            // Later changes are tried again, so that the result depends on no thread's speed.
            let earlier_changes = self.changes[..index].iter();
            rejections
                .changes
                .extend(earlier_changes.map(|change| change.key));
            return Ok(Some(first));
        }
        interrupt::check()?;
        if Instant::now() >= self.deadline {
            return Err(OutOfTime.into());
        }
        Ok(None)
    }

    fn work(
        &self,
        drivers: &mut Drivers,
        progress: &Mutex<Progress>,
        tries: &Sender<()>,
    ) -> Result<(), Interrupted> {
        while let Some(index) = self.take_change(progress) {
            interrupt::check()?;
            let change = &self.changes[index];
            let Some(candidate) = (change.make_candidate)().map(self.finish_candidate) else {
                continue;
            };
            let revision = candidate.revision();
            if candidate == *self.smallest || !progress.lock().take_candidate(&revision) {
                continue;
            }

            tries.send(()).ok();
            let verdict = self.oracle.test(drivers, &candidate)?;
            let mut progress = progress.lock();
            if let Some(accepted) = verdict {
                progress.accepted.push((index, accepted));
            } else {
                progress.rejections.candidates.insert(revision);
            }
        }
        Ok(())
    }

    fn take_change(&self, progress: &Mutex<Progress>) -> Option<usize> {
        let mut progress = progress.lock();
        if !progress.accepted.is_empty() || Instant::now() >= self.deadline {
            return None;
        }
        let is_untried = |index: &usize| {
            !progress
                .rejections
                .changes
                .contains(&self.changes[*index].key)
        };
        let index = (progress.next_change..self.changes.len()).find(is_untried)?;
        progress.next_change = index + 1;
        Some(index)
    }
}

impl Progress<'_> {
    /// Returns false if another change has led to the same candidate.
    fn take_candidate(&mut self, revision: &Revision) -> bool {
        !self.rejections.candidates.contains(revision) && self.taken.insert(revision.clone())
    }
}
