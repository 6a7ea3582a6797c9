//! Gets runs to a server, through a spool on disk.

mod delivery;
mod remote;
mod sender;
mod spool;

use std::{
    io, mem,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use delivery::{Delivery, RejectedDocument};
use remote::{Failure, Remote};
use sender::Sender;
use spool::Spool;

use crate::{
    agent::interrupt,
    http::Url,
    model::{Run, limits},
};

/// How long the end of a run waits for the server.
pub const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "uploading needs a token in CLMATRIX_TOKEN; `clmatrix token create NAME` on the server makes one"
    )]
    NoToken,
    #[error("cannot use the spool {}: {cause}", folder.display())]
    Spool { folder: PathBuf, cause: io::Error },
    #[error("cannot start the thread that uploads: {0}")]
    Thread(io::Error),
}

impl Error {
    fn spool(folder: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Spool {
            folder: folder.to_owned(),
            cause,
        }
    }
}

fn parts(run: &Run) -> impl Iterator<Item = Run> {
    run.clone().into_parts(limits::RUN_PART).into_iter()
}

/// Leaves a run for the next uploader to send.
pub fn spool_for_later(folder: &Path, run: &Run) -> Result<(), Error> {
    let added =
        Spool::open(folder).and_then(|spool| parts(run).try_for_each(|part| spool.add(&part)));
    added.map_err(Error::spool(folder))
}

/// Lets the documents that a server refused wait their turn again.
pub fn take_back_refused(folder: &Path) -> Result<(), Error> {
    Spool::open(folder)
        .and_then(|spool| spool.take_back_refused())
        .map_err(Error::spool(folder))
}

/// Sends in the background whatever is in a spool, whoever put it there.
pub struct Uploader(Arc<Sender>);

impl Uploader {
    pub fn start(folder: &Path, url: Url, token: &str) -> Result<Self, Error> {
        let remote = Remote::new(url, token)?;
        let sender = Sender::new(Spool::open(folder).map_err(Error::spool(folder))?, remote);
        let background = Arc::clone(&sender);
        let thread = thread::Builder::new().name("upload".into());
        thread
            .spawn(move || background.run())
            .map_err(Error::Thread)?;
        Ok(Self(sender))
    }

    /// Returns once the run is on disk. After an error it is still sent, from memory, so the
    /// run can go on.
    pub fn push(&self, run: &Run) -> Result<(), Error> {
        // Every part is added, also after an error.
        let added = parts(run)
            .map(|part| self.0.spool.add(&part))
            .fold(Ok(()), Result::and);
        self.0.update(|progress| progress.news = true);
        added.map_err(Error::spool(self.0.spool.folder()))
    }

    /// Tells the server that `machine` is alive. This is not spooled, since it would be untrue later.
    pub fn heartbeat(&self, machine: &str) {
        self.0.update(|progress| {
            progress.heartbeat = Some(machine.to_owned());
            progress.news = true;
        });
    }

    /// Waits until all is sent, or retrying is of no use, or nothing has got through for `patience`.
    pub fn finish(self, patience: Duration) -> Result<Delivery, Error> {
        let Sender { spool, .. } = &*self.0;
        self.0.update(|progress| progress.finishing = true);
        let mut moved = (0, Instant::now());
        while moved.1.elapsed() < patience && !self.0.update(|progress| progress.ended) {
            self.0
                .wait_until(Duration::from_millis(200), |progress| progress.ended);
            let sent = self.0.update(|progress| progress.sent);
            if sent > moved.0 {
                moved = (sent, Instant::now());
            }
            if interrupt::check().is_err() {
                break;
            }
        }

        let (sent, refused, failure, silent) = self.0.update(|progress| {
            progress.ended = true;
            let refused = mem::take(&mut progress.refused);
            (
                progress.sent,
                refused,
                progress.failure.take(),
                progress.heartbeat.is_some(),
            )
        });
        let lost = spool.flush().err();
        let unsent = spool.waiting().map_err(Error::spool(spool.folder()))?.len();
        let set_aside = spool.refused().map_err(Error::spool(spool.folder()))?.len();
        let misconfigured = matches!(failure, Some(Failure::Misconfigured(_)));
        let why = failure.map_or("the server has not answered in time".into(), |why| {
            why.to_string()
        });
        Ok(Delivery {
            sent,
            misconfigured,
            spooled: unsent.saturating_sub(lost.as_ref().map_or(0, |(count, _)| *count)),
            lost,
            refused_earlier: set_aside.saturating_sub(refused.len()),
            refused,
            obstacle: (unsent > 0 || silent).then_some(why),
            folder: spool.folder().to_owned(),
        })
    }
}

impl Drop for Uploader {
    fn drop(&mut self) {
        self.0.update(|progress| progress.ended = true);
    }
}
