//! Logs, `/healthz` and `/metrics`.

use std::{
    fmt::Write,
    io::{self, IsTerminal},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Instant,
};

use axum::{
    extract::{Request, State},
    http::header,
    middleware::Next,
    response::{IntoResponse, Response},
};
use tracing_subscriber::EnvFilter;

use super::{AppState, Result, Viewer};

pub fn start_logging(json: bool) {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| "clmatrix=info".into());
    let logger = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_target(false);
    // A full disk must not take the server down through its log.
    let logger = logger.log_internal_errors(false);
    if json {
        logger.json().flatten_event(true).init()
    } else {
        logger.with_ansi(io::stderr().is_terminal()).init()
    }
}

#[derive(Default)]
pub struct Counters {
    /// By the status's first digit.
    responses: [AtomicU64; 6],
    microseconds: AtomicU64,
    documents: AtomicU64,
    results: AtomicU64,
}

impl Counters {
    pub fn stored(&self, results: usize) {
        self.documents.fetch_add(1, Relaxed);
        self.results.fetch_add(results as u64, Relaxed);
    }
}

/// Counts every request. Reads that went well are logged only at the debug level.
pub async fn observe(State(state): State<AppState>, request: Request, next: Next) -> Response {
    let (began, method, path) = (
        Instant::now(),
        request.method().clone(),
        request.uri().path().to_owned(),
    );
    let response = next.run(request).await;
    let (status, took) = (response.status().as_u16(), began.elapsed());
    state.counters().responses[usize::from(status / 100).min(5)].fetch_add(1, Relaxed);
    state
        .counters()
        .microseconds
        .fetch_add(took.as_micros() as u64, Relaxed);
    let token = response
        .extensions()
        .get::<Viewer>()
        .and_then(|viewer| viewer.0.as_deref());
    let milliseconds = took.as_millis() as u64;
    if method.is_safe() && status < 500 {
        tracing::debug!(%method, path, status, milliseconds, token, "request");
    } else {
        tracing::info!(%method, path, status, milliseconds, token, "request");
    }
    response
}

pub async fn health(State(state): State<AppState>) -> Result<&'static str> {
    state
        .query(|store| store.generation())
        .await
        .map(|_| "ok\n")
}

/// In Prometheus's text format. No label holds a name, so none can break it or grow without bound.
pub async fn metrics(State(state): State<AppState>) -> Result<Response> {
    let (history, machines) = state
        .query(|store| Ok::<_, super::Error>((store.view(None, false)?, store.machines()?)))
        .await?;
    let open = history
        .lineages
        .iter()
        .flat_map(|lineage| lineage.open_regressions())
        .count();
    let oldest = machines.iter().map(|machine| machine.1.timestamp()).min();
    let counters = state.counters();
    let plain = |value: f64| vec![(String::new(), value)];
    let read = |counter: &AtomicU64| counter.load(Relaxed) as f64;
    let responses = (2..=5).map(|class| {
        (
            format!("{{status=\"{class}xx\"}}"),
            read(&counters.responses[class]),
        )
    });
    let families = [
        (
            "http_responses_total",
            "Responses since the server started.",
            responses.collect(),
        ),
        (
            "http_seconds_total",
            "Time spent on them.",
            plain(read(&counters.microseconds) / 1e6),
        ),
        (
            "uploads_total",
            "Run documents taken since the server started.",
            plain(read(&counters.documents)),
        ),
        (
            "uploaded_results_total",
            "New results in them.",
            plain(read(&counters.results)),
        ),
        (
            "open_regressions",
            "Regressions with no fix seen, without the reference results.",
            plain(open as f64),
        ),
        (
            "stacks",
            "Stacks with results, without the reference results.",
            plain(history.columns().count() as f64),
        ),
        (
            "machines",
            "Machines that have reported.",
            plain(machines.len() as f64),
        ),
        (
            "quietest_machine_timestamp_seconds",
            "When it was last heard from.",
            oldest.map_or(Vec::new(), |at| plain(at as f64)),
        ),
    ];
    let mut text = String::new();
    for (name, help, samples) in families {
        let kind = if name.ends_with("_total") {
            "counter"
        } else {
            "gauge"
        };
        writeln!(
            text,
            "# HELP clmatrix_{name} {help}\n# TYPE clmatrix_{name} {kind}"
        )
        .map_err(super::Error::internal)?;
        text.extend(
            samples
                .iter()
                .map(|(labels, value)| format!("clmatrix_{name}{labels} {value}\n")),
        );
    }
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], text).into_response())
}
