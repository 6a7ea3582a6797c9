//! Posts each new entry of the log of news to a webhook.
//!
//! The store records which entries the webhook has accepted, so a restart neither repeats nor loses
//! a message.

mod delivery;
mod message;

use std::{collections::HashSet, thread, time::Duration};

use backon::{BlockingRetryable, ExponentialBuilder};
use itertools::Itertools;

use self::{
    delivery::Delivery,
    message::{Markup, Message},
};
use super::state::AppState;
use crate::{analysis::news::NewsEntry, http::Url, store};

/// Slack takes one message a second.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const RETRY_FOREVER: ExponentialBuilder = ExponentialBuilder::new()
    .with_max_delay(LONGEST_PAUSE)
    .without_max_times();

/// Starts the thread that watches the store and posts to `url`.
pub fn start(state: &AppState, url: Url) -> store::Result<()> {
    state.store().prepare_for_webhook()?;
    let webhook = Webhook {
        state: state.clone(),
        url,
        refused_entries: HashSet::new(),
        refusal: None,
        pause_after_failure: SHORTEST_PAUSE,
    };
    thread::spawn(move || webhook.watch());
    Ok(())
}

struct Webhook {
    state: AppState,
    url: Url,
    /// The entries with these ids wait until the server starts again, perhaps with a better address.
    refused_entries: HashSet<String>,
    /// This tells readers of those entries.
    refusal: Option<String>,
    pause_after_failure: Duration,
}

impl Webhook {
    fn watch(mut self) {
        loop {
            let pause = self.post_next_message().unwrap_or_else(|error| {
                tracing::warn!(cause = %error, "the webhook cannot read the news");
                self.next_longer_pause()
            });
            thread::sleep(pause.max(SHORTEST_PAUSE));
        }
    }

    /// Returns how long to wait before the next one.
    fn post_next_message(&mut self) -> store::Result<Duration> {
        let log = self.state.store().news()?;
        let waiting = log
            .iter()
            .filter(|entry| self.is_waiting(entry))
            .collect_vec();
        if !waiting.is_empty() {
            let public_url = self.state.settings().public_url.as_ref();
            let message = Markup::of_receiver(&self.url).compose(&waiting, public_url);
            if let Some(pause) = self.deliver(&message)? {
                return Ok(pause);
            }
        }
        self.pause_after_failure = SHORTEST_PAUSE;
        self.state.set_webhook_problem(self.refusal.clone());
        Ok(SHORTEST_PAUSE)
    }

    fn is_waiting(&self, entry: &NewsEntry) -> bool {
        !entry.is_posted && !entry.is_withdrawn() && !self.refused_entries.contains(&entry.id)
    }

    /// Returns a pause if the message has to be sent again after it.
    fn deliver(&mut self, message: &Message) -> store::Result<Option<Duration>> {
        match delivery::post(&self.url, &message.body) {
            Delivery::Accepted => {
                // This step retries by itself, since starting over would post the message twice.
                let record = || self.state.store().record_posted(&message.entries);
                record.retry(RETRY_FOREVER).call()?;
                Ok(None)
            }
            Delivery::Refused(status) => {
                tracing::error!(%status, "the webhook failed: it refuses a message");
                let ids = message.entries.iter().map(|entry| entry.id.clone());
                self.refused_entries.extend(ids);
                self.refusal = Some(format!(
                    "The webhook has refused news with {status}. Check its address, and restart \
                     the server to send that news again."
                ));
                Ok(None)
            }
            Delivery::Postponed {
                reason,
                requested_pause,
            } => {
                let pause = requested_pause.unwrap_or_else(|| self.next_longer_pause());
                tracing::warn!(cause = reason, ?pause, "the webhook failed");
                let problem = format!("The webhook {reason}. Its news waits, and is sent again.");
                self.state.set_webhook_problem(Some(problem));
                Ok(Some(pause))
            }
        }
    }

    fn next_longer_pause(&mut self) -> Duration {
        let pause = self.pause_after_failure;
        self.pause_after_failure = (pause * 2).min(LONGEST_PAUSE);
        pause
    }
}
