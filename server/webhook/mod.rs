//! Posts each new regression and fix to a webhook.
//!
//! The store records which events the webhook has accepted, so a restart neither repeats nor loses
//! a message.

mod events;
mod message;

use std::{collections::HashSet, thread, time::Duration};

use anyhow::{Result, ensure};
use backon::{BlockingRetryable, ExponentialBuilder};
use chrono::Utc;
use itertools::Itertools;
use serde_json::json;

use super::{find, state::AppState};
use crate::{
    analysis::{Fault, Lineage, queries::fault_groups},
    http::{self, Url},
    store::{self, Store, webhook::WebhookEvent},
};

const POLL_INTERVAL: Duration = Duration::from_secs(1);
const RETRY_FOREVER: ExponentialBuilder = ExponentialBuilder::new()
    .with_max_delay(Duration::from_secs(300))
    .without_max_times();

/// Starts the thread that watches the store and posts to `url`.
pub fn start(state: &AppState, url: Url) -> store::Result<()> {
    let is_first_webhook = state.store().announced_events()?.is_none();
    if is_first_webhook {
        skip_existing_faults(state.store())?;
    }

    let webhook = Webhook {
        state: state.clone(),
        url,
        finished_generation: None,
    };
    thread::spawn(move || webhook.watch());
    Ok(())
}

/// Records all faults as announced, since those from before the first webhook are not new.
fn skip_existing_faults(store: &Store) -> store::Result<()> {
    let history = find::own_history(store)?;
    let events = history.faults().flat_map(|(_, fault)| events::of(fault));
    store.record_announced(&events.collect_vec())
}

struct Webhook {
    state: AppState,
    url: Url,
    /// While the store is at this generation, there is nothing left to announce.
    finished_generation: Option<i64>,
}

impl Webhook {
    fn watch(mut self) {
        let log_failure = |error: &anyhow::Error, pause| {
            tracing::warn!(cause = format!("{error:#}"), ?pause, "the webhook failed");
        };
        loop {
            let announce = || self.announce_new_faults();
            // The retries have no limit, so the call returns only once it has succeeded.
            announce
                .retry(RETRY_FOREVER)
                .notify(log_failure)
                .call()
                .ok();
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn announce_new_faults(&mut self) -> Result<()> {
        let store = self.state.store();
        let generation = store.generation()?;
        if self.finished_generation == Some(generation) {
            return Ok(());
        }
        let history = find::own_history(store)?;
        let announced = store.announced_events()?.unwrap_or_default();

        // A run in progress is waited for, so that all its faults come in one message.
        let settled_faults = history
            .faults()
            .filter(|(lineage, fault)| !fault.is_outdated && !has_run_in_progress(lineage))
            .collect_vec();
        let new_faults = settled_faults
            .iter()
            .copied()
            .filter(|(_, fault)| events::is_unannounced(fault, &announced));
        let groups = fault_groups::sections(&history, new_faults).into_groups();
        if !groups.is_empty() {
            let public_url = self.state.settings().public_url.as_ref();
            self.post(&message::compose(&history, &groups, public_url))?;
        }
        record_events(store, &settled_faults, &announced)?;

        let mut lineages = history.lineages.iter();
        let is_waiting_for_a_run = lineages.any(|lineage| has_run_in_progress(lineage));
        self.finished_generation = if is_waiting_for_a_run {
            None
        } else {
            Some(generation)
        };
        Ok(())
    }

    fn post(&self, text: &str) -> Result<()> {
        let request = http::client().post(self.url.as_str());
        let status = request.send_json(json!({ "text": text }))?.status();
        ensure!(status.is_success(), "it answers {status}");
        Ok(())
    }
}

fn has_run_in_progress(lineage: &Lineage) -> bool {
    let mut columns = lineage.columns.iter();
    columns.any(|column| column.run_in_progress(Utc::now()).is_some())
}

/// Records the events of these faults that are not yet among the `announced` ones.
fn record_events(
    store: &Store,
    faults: &[(&Lineage, &Fault)],
    announced: &HashSet<WebhookEvent>,
) -> store::Result<()> {
    let new_events = faults
        .iter()
        .flat_map(|(_, fault)| events::of(fault))
        .filter(|event| !announced.contains(event))
        .collect_vec();
    if new_events.is_empty() {
        return Ok(());
    }
    // This step retries by itself, since starting over would post the message twice.
    let record = || store.record_announced(&new_events);
    record.retry(RETRY_FOREVER).call()
}
