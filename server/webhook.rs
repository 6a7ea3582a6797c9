//! Tells a webhook of each new regression and fix. What it has taken is noted in the store, so a
//! restart neither repeats nor loses a message.

use std::{collections::HashSet, thread, time::Duration};

use anyhow::{Result, ensure};
use backon::{BlockingRetryable, ExponentialBuilder};
use chrono::Utc;
use itertools::Itertools;
use serde_json::json;

use super::{AppState, links};
use crate::{
    analysis::{
        Fault, History, Lineage,
        queries::fault_groups::{self, FaultGroup},
    },
    http::{self, Url},
    store::{self, Store, fleet::WebhookEvent},
    text::some_of,
};

const PERIOD: Duration = Duration::from_secs(1);
const BACK_OFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_max_delay(Duration::from_secs(300))
    .without_max_times();
/// How many entries one message spells out.
const LISTED: usize = 20;

/// The first time that a webhook is set, what is in the database already is no news.
pub fn start(state: &AppState, url: Url) -> store::Result<()> {
    if state.store().announced()?.is_none() {
        let history = state.store().view(None, false)?;
        state.store().announce(
            &history
                .faults()
                .flat_map(|(_, fault)| news_of(fault))
                .collect_vec(),
        )?;
    }
    let state = state.clone();
    thread::spawn(move || {
        let mut told = None;
        loop {
            let round = || {
                tell(
                    state.store(),
                    &url,
                    state.settings().public_url.as_ref(),
                    &mut told,
                )
            };
            let warn = |error: &anyhow::Error, pause| {
                tracing::warn!(cause = format!("{error:#}"), ?pause, "the webhook failed")
            };
            // It has no limit on its tries, so it only ends well.
            round.retry(BACK_OFF).notify(warn).call().ok();
            thread::sleep(PERIOD);
        }
    });
    Ok(())
}

/// On every stack that it was seen on, since its bounds move as versions arrive.
fn news_of(fault: &Fault) -> impl Iterator<Item = WebhookEvent> {
    let kinds = [(fault.is_regression(), false), (!fault.is_open(), true)]
        .into_iter()
        .filter(|it| it.0);
    kinds.flat_map(move |(_, fix)| {
        fault.bad.iter().map(move |bad| WebhookEvent {
            case: fault.case().clone(),
            stack: bad.column.no,
            fix,
        })
    })
}

/// `told` is the generation of which all has been said.
fn tell(store: &Store, url: &Url, site: Option<&Url>, told: &mut Option<i64>) -> Result<()> {
    let generation = Some(store.generation()?);
    if generation == *told {
        return Ok(());
    }
    let (history, announced) = (
        store.view(None, false)?,
        store.announced()?.unwrap_or_default(),
    );
    // A run in progress is waited for, so that its news comes as one message.
    let is_running = |lineage: &Lineage| {
        lineage
            .columns
            .iter()
            .any(|it| it.running(Utc::now()).is_some())
    };
    let settled = history
        .faults()
        .filter(|(lineage, fault)| !fault.outdated && !is_running(lineage))
        .collect_vec();
    let new = settled
        .iter()
        .copied()
        .filter(|(_, fault)| is_news(fault, &announced));
    let groups = fault_groups::sections(&history, new).into_groups();
    if let Some(text) = message(&history, &groups, site) {
        let status = http::client()
            .post(url.as_str())
            .send_json(json!({ "text": text }))?
            .status();
        ensure!(status.is_success(), "it answers {status}");
    }
    let unnoted = settled
        .iter()
        .flat_map(|(_, fault)| news_of(fault))
        .filter(|it| !announced.contains(it))
        .collect_vec();
    if !unnoted.is_empty() {
        // Only this is tried again, since the message is out.
        (|| store.announce(&unnoted)).retry(BACK_OFF).call()?;
    }
    *told = generation.filter(|_| !history.lineages.iter().any(|it| is_running(it)));
    Ok(())
}

fn is_news(fault: &Fault, announced: &HashSet<WebhookEvent>) -> bool {
    let latest = news_of(fault)
        .filter(|news| news.fix != fault.is_open())
        .collect_vec();
    !latest.is_empty() && !latest.iter().any(|news| announced.contains(news))
}

fn message(history: &History, groups: &[FaultGroup], site: Option<&Url>) -> Option<String> {
    // These three are all that Slack reads as markup for links and mentions.
    let text = |text: &str| {
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    };
    let lines = groups.iter().take(LISTED).map(|group| {
        let (first, lineage) = (group.first(), group.lineage);
        let cases = group.faults.iter().map(|fault| match site {
            Some(site) => format!(
                "<{}|{}>",
                site.join(&links::case(fault.case())),
                text(fault.case().as_str())
            ),
            None => text(fault.case().as_str()),
        });
        let cases = some_of(&cases.collect_vec(), 5);
        let title = match history.title(first.case()) {
            title if group.faults.len() == 1 && !title.is_empty() => format!(" ({})", text(title)),
            _ => String::new(),
        };
        let kind = history.headline(first);
        let story = text(&format!(
            "{}, {}",
            lineage.name(),
            fault_groups::story(lineage, first)
        ));
        let news = group
            .faults
            .iter()
            .filter_map(|it| history.mark(it)?.news(lineage, it));
        let news = news
            .unique()
            .map(|news| format!(" ({})", text(&news)))
            .join("");
        format!("*{kind}*: {cases}{title}: {story}{news}")
    });
    let rest = (groups.len() > LISTED).then(|| format!("... and {} more", groups.len() - LISTED));
    (!groups.is_empty()).then(|| lines.chain(rest).join("\n"))
}
