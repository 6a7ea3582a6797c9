//! Lets the rest of the agent queue runs for a server, and wait until they are sent.

use std::{
    io,
    path::Path,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use super::{
    delivery::Delivery,
    error::UploadError,
    remote::{Remote, SendFailure},
    sender::{Sender, SenderReport},
    spool::Spool,
};
use crate::{
    agent::interrupt,
    http::Url,
    model::{Run, limits},
};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Sends in the background whatever is in a spool, whoever put it there.
pub struct Uploader {
    sender: Arc<Sender>,
}

impl Uploader {
    pub fn start(spool_folder: &Path, url: Url, token: &str) -> Result<Self, UploadError> {
        let remote = Remote::new(url, token)?;
        let spool = Spool::open(spool_folder).map_err(UploadError::in_spool(spool_folder))?;
        let sender = Arc::new(Sender::new(spool, remote));

        let background_sender = Arc::clone(&sender);
        thread::Builder::new()
            .name("upload".into())
            .spawn(move || background_sender.run())
            .map_err(UploadError::Thread)?;
        Ok(Self { sender })
    }

    /// Returns once the run is in the spool on disk. After an error it is still sent, from memory.
    pub fn enqueue(&self, run: &Run) -> Result<(), UploadError> {
        let spool = self.sender.spool();
        let mut first_error = None;
        for document in split_into_documents(run) {
            if let Err(error) = spool.add(&document) {
                first_error.get_or_insert(error);
            }
        }
        self.sender.notify_of_new_documents();

        match first_error {
            Some(error) => Err(UploadError::in_spool(spool.folder())(error)),
            None => Ok(()),
        }
    }

    /// Tells the server that `machine` is alive. This is not spooled, since it would be untrue later.
    pub fn send_heartbeat(&self, machine: &str) {
        self.sender.queue_heartbeat(machine);
    }

    /// Waits until all is sent, retrying is of no use, or nothing has been sent for `idle_timeout`.
    pub fn finish(self, idle_timeout: Duration) -> Result<Delivery, UploadError> {
        self.sender.begin_finishing();
        self.wait_for_sender(idle_timeout);
        let report = self.sender.stop_and_report();

        let spool = self.sender.spool();
        summarise_delivery(report, spool).map_err(UploadError::in_spool(spool.folder()))
    }

    fn wait_for_sender(&self, idle_timeout: Duration) {
        let mut sent_count = 0;
        let mut last_progress = Instant::now();
        while last_progress.elapsed() < idle_timeout && !self.sender.has_stopped() {
            self.sender.wait_until_stopped(POLL_INTERVAL);
            if interrupt::check().is_err() {
                return;
            }

            let new_sent_count = self.sender.sent_count();
            if new_sent_count > sent_count {
                sent_count = new_sent_count;
                last_progress = Instant::now();
            }
        }
    }
}

impl Drop for Uploader {
    fn drop(&mut self) {
        self.sender.stop();
    }
}

fn summarise_delivery(report: SenderReport, spool: &Spool) -> io::Result<Delivery> {
    let lost = spool.flush().err();
    let lost_count = match &lost {
        Some(unwritten) => unwritten.count,
        None => 0,
    };
    let unsent_count = spool.waiting()?.len();
    let set_aside_count = spool.refused()?.len();

    let is_anything_unsent = unsent_count > 0 || report.pending_heartbeat.is_some();
    let unsent_reason = match &report.last_failure {
        _ if !is_anything_unsent => None,
        Some(failure) => Some(failure.to_string()),
        None => Some("the server has not answered in time".into()),
    };

    Ok(Delivery {
        sent_count: report.sent_count,
        spooled_count: unsent_count.saturating_sub(lost_count),
        lost,
        refused_earlier_count: set_aside_count.saturating_sub(report.refused.len()),
        refused: report.refused,
        unsent_reason,
        is_misconfigured: matches!(report.last_failure, Some(SendFailure::Misconfigured(_))),
        spool_folder: spool.folder().to_owned(),
        refused_folder: spool.refused_folder(),
    })
}

/// Leaves a run in the spool, for the next uploader to send.
pub fn spool_for_later(spool_folder: &Path, run: &Run) -> Result<(), UploadError> {
    let spool = Spool::open(spool_folder).map_err(UploadError::in_spool(spool_folder))?;
    for document in split_into_documents(run) {
        spool
            .add(&document)
            .map_err(UploadError::in_spool(spool_folder))?;
    }
    Ok(())
}

/// Puts the documents that a server has refused back among those that wait to be sent.
pub fn requeue_refused(spool_folder: &Path) -> Result<(), UploadError> {
    Spool::open(spool_folder)
        .and_then(|spool| spool.requeue_refused())
        .map_err(UploadError::in_spool(spool_folder))
}

/// Splits a run into documents that are each small enough for the server.
fn split_into_documents(run: &Run) -> impl IntoIterator<Item = Run> {
    run.clone().into_parts(limits::RUN_PART)
}
