//! The dashboard and the HTTP API.

mod access;
mod api;
mod downloads;
mod error;
mod feed;
mod find;
mod headers;
mod links;
mod monitoring;
mod pages;
mod params;
mod routes;
mod state;
mod uploads;
mod view;
mod webhook;

use std::{io, net::SocketAddr, time::Duration};

use access::Viewer;
use axum::serve::ListenerExt;
use error::{Error, Result};
pub use monitoring::start_logging;
use state::AppState;
use tokio::{net::TcpListener, runtime, sync::oneshot};

use crate::{
    http::Url,
    store::{self, Store},
};

/// How long requests under way get to end, once the server is told to stop.
const GRACE: Duration = Duration::from_secs(10);

pub struct Settings {
    pub listen: SocketAddr,
    /// Whether reading needs a token too.
    pub private: bool,
    pub webhook: Option<Url>,
    /// For links that leave the site.
    pub public_url: Option<Url>,
}

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error("cannot listen on {address} (choose another address or port with --listen)")]
    Listen {
        address: SocketAddr,
        source: io::Error,
    },
    #[error("the server cannot run")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}

/// Serves until SIGTERM or Ctrl-C. `listening` is given the address, once connections are taken.
pub fn serve(
    store: Store,
    settings: Settings,
    listening: impl FnOnce(SocketAddr) -> io::Result<()>,
) -> Result<(), ServeError> {
    // More threads than this would only take turns on the cores, each with a page in memory.
    let threads = (std::thread::available_parallelism()?.get() + 2).min(12);
    let runtime = runtime::Builder::new_multi_thread()
        .max_blocking_threads(threads)
        .enable_all()
        .build()?;
    let state = AppState::new(store, settings);
    let settings = state.settings();
    if let Some(url) = &settings.webhook {
        webhook::start(&state, url.clone())?;
    }
    let served = runtime.block_on(async {
        let address = settings.listen;
        let listener = TcpListener::bind(address)
            .await
            .map_err(|source| ServeError::Listen { address, source })?;
        let stop_requested = stop_requested()?;
        let address = listener.local_addr()?;
        tracing::info!(%address, private = settings.private, "listening");
        listening(address)?;

        let (stop, stopping) = oneshot::channel::<()>();
        // A streamed response would otherwise wait for the acknowledgement of its last part.
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        let server =
            axum::serve(listener, routes::all(state.clone())).with_graceful_shutdown(async {
                stopping.await.ok();
            });
        let server = tokio::spawn(server.into_future());

        stop_requested.await;
        tracing::info!("stopping");
        drop(stop);
        if tokio::time::timeout(GRACE, server).await.is_err() {
            tracing::warn!("cut off requests that did not end in time");
        }
        Ok(())
    });
    runtime.shutdown_timeout(GRACE);
    // The threads of the webhook and of exports keep the store from being dropped.
    if let Err(error) = state.store().checkpoint() {
        tracing::warn!(cause = %error, "the latest writes stay in the database's -wal file");
    }
    served
}

/// The handlers are in place on return, before the future is first polled.
#[cfg(unix)]
fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
