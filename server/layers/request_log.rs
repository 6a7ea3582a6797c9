//! Counts and logs every request.

use std::time::Instant;

use axum::{
    extract::{Request, State},
    middleware::Next,
    response::Response,
};

use crate::server::{state::AppState, viewer::Viewer};

/// Logs writes and the server's own failures at the info level, and all else at the debug level.
pub async fn count_and_log(
    State(state): State<AppState>,
    request: Request,
    next: Next,
) -> Response {
    let started = Instant::now();
    let method = request.method().clone();
    let path = request.uri().path().to_owned();

    let response = next.run(request).await;
    let duration = started.elapsed();
    state.counters().count_response(response.status(), duration);

    let status = response.status().as_u16();
    let milliseconds = duration.as_millis() as u64;
    let viewer = Viewer::from_extensions(response.extensions());
    let token = viewer.map(|viewer| viewer.token_name.as_str());
    let is_routine = method.is_safe() && !response.status().is_server_error();
    if is_routine {
        tracing::debug!(%method, path, status, milliseconds, token, "request");
    } else {
        tracing::info!(%method, path, status, milliseconds, token, "request");
    }
    response
}
