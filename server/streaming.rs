//! Sends a body as fast as the client reads it, so that one of any size takes little memory.

use std::{
    io::{self, BufWriter, Write},
    thread,
};

use axum::body::Body;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use super::{error::Result, view::View};
use crate::{analysis::History, store::Store};

const CHUNK_BYTES: usize = 64 * 1024;
const MAX_QUEUED_CHUNKS: usize = 4;

/// Calls `write` on a thread of its own, since a slow client would hold one that pages need.
pub async fn body(
    view: View,
    write: impl FnOnce(&Store, &History, &mut dyn Write) -> anyhow::Result<()> + Send + 'static,
) -> Result<Body> {
    let state = view.state.clone();
    let permit = state.wait_for_export_permit().await;
    let history = state.with_store(move |store| view.history(store)).await?;

    let (sender, receiver) = mpsc::channel(MAX_QUEUED_CHUNKS);
    thread::spawn(move || {
        let mut out = BufWriter::with_capacity(CHUNK_BYTES, BodyWriter(sender.clone()));
        let written = write(state.store(), &history, &mut out).and_then(|()| Ok(out.flush()?));
        drop(permit);

        if let Err(error) = written {
            tracing::warn!(cause = format!("{error:#}"), "an export was cut off");
            // This breaks the connection, so that the client does not take a part for the whole.
            sender.blocking_send(Err(io::Error::other(error))).ok();
        }
    });
    Ok(Body::from_stream(ReceiverStream::new(receiver)))
}

/// Blocks while the client lags behind, and fails once its connection is closed.
struct BodyWriter(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for BodyWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.blocking_send(Ok(bytes.to_vec())) {
            Ok(()) => Ok(bytes.len()),
            Err(_) => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
