//! Gets runs to a server, through a spool on disk.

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

use remote::{Failure, Remote};
use sender::Sender;
use spool::Spool;

use super::interrupt;
use crate::{http::Url, model::Run};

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
        |cause| Self::Spool { folder: folder.to_owned(), cause }
    }
}

/// `<database>.agent/spool`
pub fn spool_beside(database: &Path) -> PathBuf {
    database.with_added_extension("agent").join("spool")
}

/// Leaves documents for the next uploader to send.
pub fn spool_for_later(folder: &Path, mut runs: impl Iterator<Item = Run>) -> Result<(), Error> {
    let added = Spool::open(folder).and_then(|spool| runs.try_for_each(|run| spool.add(&run)));
    added.map_err(Error::spool(folder))
}

/// Lets the documents that a server refused wait their turn again.
pub fn take_back_refused(folder: &Path) -> Result<(), Error> {
    Spool::open(folder).and_then(|spool| spool.take_back_refused()).map_err(Error::spool(folder))
}

/// Sends in the background whatever is in a spool, whoever put it there.
pub struct Uploader(Arc<Sender>);

impl Uploader {
    pub fn start(folder: &Path, url: Url, token: &str) -> Result<Self, Error> {
        let remote = Remote::new(url, token)?;
        let sender = Sender::new(Spool::open(folder).map_err(Error::spool(folder))?, remote);
        let background = Arc::clone(&sender);
        let thread = thread::Builder::new().name("upload".into());
        thread.spawn(move || background.run()).map_err(Error::Thread)?;
        Ok(Self(sender))
    }

    /// Returns once the document is on disk. After an error it is still sent, from memory, so the
    /// run can go on.
    pub fn push(&self, run: &Run) -> Result<(), Error> {
        let added = self.0.spool.add(run);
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
            self.0.wait_until(Duration::from_millis(200), |progress| progress.ended);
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
            (progress.sent, refused, progress.failure.take(), progress.heartbeat.is_some())
        });
        let lost = spool.flush().err();
        let unsent = spool.waiting().map_err(Error::spool(spool.folder()))?.len();
        let set_aside = spool.refused().map_err(Error::spool(spool.folder()))?.len();
        let misconfigured = matches!(failure, Some(Failure::Misconfigured(_)));
        let why =
            failure.map_or("the server has not answered in time".into(), |why| why.to_string());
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

/// A document that the server will never take as it is.
#[derive(Debug)]
pub struct Refusal {
    file: PathBuf,
    why: String,
}

/// What became of the documents.
#[derive(Debug)]
pub struct Delivery {
    pub sent: usize,
    misconfigured: bool,
    spooled: usize,
    /// How many neither the server nor the disk took, and the disk's reason.
    lost: Option<(usize, io::Error)>,
    refused: Vec<Refusal>,
    refused_earlier: usize,
    /// Why documents or the heartbeat are unsent.
    obstacle: Option<String>,
    folder: PathBuf,
}

impl Delivery {
    /// Whether the server has all that was offered to it.
    pub fn is_complete(&self) -> bool {
        self.obstacle.is_none() && self.refused.is_empty()
    }

    /// Whether waiting will not help: the token or the address is wrong, or a document was refused.
    pub fn needs_mending(&self) -> bool {
        self.misconfigured || !self.refused.is_empty() || self.lost.is_some()
    }

    /// What the user should know, each with what to do about it.
    pub fn warnings(&self) -> Vec<String> {
        let folder = self.folder.display();
        let mut warnings = Vec::from_iter(self.obstacle.clone());
        if self.spooled > 0 {
            warnings.push(format!(
                "{} kept in {folder}, for the next `run --server` or `upload` to send",
                documents(self.spooled)
            ));
        }
        if let Some((count, cause)) = &self.lost {
            warnings.push(format!(
                "{} neither sent nor kept in {folder}: {cause}. Once that is mended, \
                 `clmatrix export --format runs --out FILE` and `clmatrix upload FILE` send all \
                 that the local database has",
                documents(*count)
            ));
        }
        warnings.extend(
            self.refused.iter().map(|Refusal { file, why }| {
                format!("the server refused {}: {why}", file.display())
            }),
        );
        let set_aside = self.refused.len() + self.refused_earlier;
        if set_aside > 0 {
            warnings.push(format!(
                "{} set aside in {}; `clmatrix upload --retry-refused` tries again",
                documents(set_aside),
                self.folder.join("refused").display()
            ));
        }
        warnings
    }
}

fn documents(count: usize) -> String {
    if count == 1 { "1 run document is".into() } else { format!("{count} run documents are") }
}
