//! `/healthz` and `/metrics`, which monitoring systems poll.

use std::fmt::Display;

use axum::{
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};

use super::{
    counters::{Counters, LAST_STATUS_CLASS},
    error::Result,
    find,
    state::AppState,
};
use crate::store::Store;

const PROMETHEUS_MEDIA_TYPE: &str = "text/plain; version=0.0.4";

/// Answers `ok` if the database can be read.
pub async fn health(State(state): State<AppState>) -> Result<&'static str> {
    state.with_store(|store| store.generation()).await?;
    Ok("ok\n")
}

pub async fn metrics(State(state): State<AppState>) -> Result<Response> {
    let of_store = state.with_store(store_metrics).await?;
    let mut of_traffic = traffic_metrics(state.counters());
    of_traffic.add(
        "webhook_failing",
        "1 while the webhook has refused news or cannot be reached.",
        u8::from(state.webhook_problem().is_some()),
    );
    let text = of_traffic.text + &of_store.text;
    Ok(([(header::CONTENT_TYPE, PROMETHEUS_MEDIA_TYPE)], text).into_response())
}

fn traffic_metrics(counters: &Counters) -> Metrics {
    let mut metrics = Metrics::default();

    let name = "http_responses_total";
    metrics.declare(name, "Responses since the server started.");
    for class in 2..=LAST_STATUS_CLASS {
        let series = format!("{name}{{status=\"{class}xx\"}}");
        metrics.sample(&series, counters.responses(class));
    }

    metrics.add(
        "http_seconds_total",
        "Time spent on them.",
        counters.response_seconds(),
    );
    metrics.add(
        "uploads_total",
        "Run documents taken since the server started.",
        counters.uploads(),
    );
    metrics.add(
        "uploaded_results_total",
        "New results in them.",
        counters.uploaded_results(),
    );
    metrics
}

fn store_metrics(store: &Store) -> Result<Metrics> {
    let history = find::own_history(store)?;
    let machines = store.machines()?;
    let lineages = history.lineages.iter();
    let open_regressions = lineages.flat_map(|lineage| lineage.open_regressions());

    let mut metrics = Metrics::default();
    metrics.add(
        "open_regressions",
        "Regressions with no fix seen, without the reference results.",
        open_regressions.count(),
    );
    metrics.add(
        "stacks",
        "Stacks with results, without the reference results.",
        history.columns().count(),
    );
    metrics.add("machines", "Machines that have reported.", machines.len());

    let name = "quietest_machine_timestamp_seconds";
    metrics.declare(name, "When it was last heard from.");
    let last_contacts = machines.iter().map(|machine| machine.last_contact);
    if let Some(oldest) = last_contacts.min() {
        metrics.sample(name, oldest.timestamp());
    }
    Ok(metrics)
}

/// Metrics in Prometheus's text format.
///
/// No label holds a name from the store, so none can break the format or grow without bound.
#[derive(Default)]
struct Metrics {
    text: String,
}

impl Metrics {
    /// Adds a metric that has one value and no labels.
    fn add(&mut self, name: &str, help: &str, value: impl Display) {
        self.declare(name, help);
        self.sample(name, value);
    }

    fn declare(&mut self, name: &str, help: &str) {
        let kind = if name.ends_with("_total") {
            "counter"
        } else {
            "gauge"
        };
        self.text += &format!("# HELP clmatrix_{name} {help}\n");
        self.text += &format!("# TYPE clmatrix_{name} {kind}\n");
    }

    /// Adds the value of a series, which is a metric's name followed by any labels.
    fn sample(&mut self, series: &str, value: impl Display) {
        self.text += &format!("clmatrix_{series} {value}\n");
    }
}
