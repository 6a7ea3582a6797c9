//! Accepts connections, and closes those whose client has gone silent.

use std::{pin::pin, time::Duration};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use tokio::net::{TcpListener, TcpStream};
use tokio_io_timeout::TimeoutStream;

/// A connection is closed unless the whole head of its next request arrives within this time.
const HEAD_TIMEOUT: Duration = Duration::from_secs(15);
/// A client that sends no more of its body, or reads no more of ours, for this long has gone.
pub const STALL_TIMEOUT: Duration = Duration::from_secs(60);
const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(1);

/// Serves until `stop_signal` ends. Returns the connections that are still open.
pub async fn accept_until(
    stop_signal: impl Future<Output = ()>,
    listener: TcpListener,
    router: Router,
) -> GracefulShutdown {
    let connections = GracefulShutdown::new();
    let mut stop_signal = pin!(stop_signal);
    loop {
        let stream = tokio::select! {
            stream = accept(&listener) => stream,
            () = &mut stop_signal => return connections,
        };
        // A streamed response would otherwise wait for the acknowledgement of its last part.
        stream.set_nodelay(true).ok();
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(STALL_TIMEOUT));

        let service = TowerToHyperService::new(router.clone());
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIMEOUT)
            .serve_connection(TokioIo::new(Box::pin(stream)), service);
        tokio::spawn(connections.watch(connection));
    }
}

async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            Err(error) => {
                tracing::error!(cause = %error, "cannot accept a connection");
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
        }
    }
}
