//! Starts the server, and stops it cleanly on a signal.

use std::{io, net::SocketAddr, thread, time::Duration};

use tokio::{
    net::TcpListener,
    runtime::{self, Runtime},
};

use super::{
    connections, routes,
    state::{AppState, Settings},
    webhook,
};
use crate::store::{self, Store};

/// Requests that are under way get this long to end once the server is told to stop.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);

const SPARE_BLOCKING_THREADS: usize = 2;
const MAX_BLOCKING_THREADS: usize = 12;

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

/// Serves until SIGTERM or Ctrl-C.
///
/// Calls `on_listening` with the server's address as soon as clients can connect.
pub fn serve(
    store: Store,
    settings: Settings,
    on_listening: impl FnOnce(SocketAddr) -> io::Result<()>,
) -> Result<(), ServeError> {
    let runtime = new_runtime()?;
    let state = AppState::new(store, settings);
    if let Some(url) = &state.settings().webhook {
        webhook::start(&state, url.clone())?;
    }

    let served = runtime.block_on(serve_until_signal(&state, on_listening));
    runtime.shutdown_timeout(SHUTDOWN_TIMEOUT);

    // Dropping the store would do this, but the threads of the webhook and of exports still hold it.
    if let Err(error) = state.store().checkpoint() {
        tracing::warn!(cause = %error, "the latest writes stay in the database's -wal file");
    }
    served
}

fn new_runtime() -> io::Result<Runtime> {
    // More threads than this would only take turns on the cores, each with a page in memory.
    let cores = thread::available_parallelism()?.get();
    let blocking_threads = (cores + SPARE_BLOCKING_THREADS).min(MAX_BLOCKING_THREADS);
    runtime::Builder::new_multi_thread()
        .max_blocking_threads(blocking_threads)
        .enable_all()
        .build()
}

async fn serve_until_signal(
    state: &AppState,
    on_listening: impl FnOnce(SocketAddr) -> io::Result<()>,
) -> Result<(), ServeError> {
    let settings = state.settings();
    let listener = bind(settings.listen).await?;
    let stop_signal = watch_for_stop_signal()?;

    let address = listener.local_addr()?;
    tracing::info!(%address, private = settings.private, "listening");
    on_listening(address)?;

    let router = routes::router(state.clone());
    let open_connections = connections::accept_until(stop_signal, listener, router).await;

    tracing::info!("stopping");
    let stopped = tokio::time::timeout(SHUTDOWN_TIMEOUT, open_connections.shutdown()).await;
    if stopped.is_err() {
        tracing::warn!("cut off requests that did not end in time");
    }
    Ok(())
}

async fn bind(address: SocketAddr) -> Result<TcpListener, ServeError> {
    TcpListener::bind(address)
        .await
        .map_err(|source| ServeError::Listen { address, source })
}

/// Returns a future that ends on SIGTERM or Ctrl-C.
///
/// This is no `async fn`, so that it also catches a signal that comes before the first poll.
#[cfg(unix)]
fn watch_for_stop_signal() -> io::Result<impl Future<Output = ()>> {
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
fn watch_for_stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
