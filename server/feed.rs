//! The Atom feed of regressions and their fixes.

use askama::Template;
use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use chrono::{DateTime, Utc};
use itertools::Itertools;
use uuid::Uuid;

use super::{Result, links, view::View};
use crate::analysis::{Fault, History, Lineage, queries::fault_groups};

const ENTRIES: usize = 100;

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed {
    /// Empty where links are relative.
    site: String,
    updated: DateTime<Utc>,
    entries: Vec<Entry>,
}

struct Entry {
    id: Uuid,
    title: String,
    summary: String,
    link: String,
    updated: DateTime<Utc>,
}

fn entry(history: &History, lineage: &Lineage, fault: &Fault) -> Entry {
    let first = fault.first_bad();
    let kind = if fault.is_open() {
        "Regression"
    } else {
        "Fixed"
    };
    let name = format!(
        "{kind} {} {} {}",
        fault.case(),
        fault.revision(),
        first.column.no
    );
    let step = fault.fixed_in.as_ref().unwrap_or(first);
    let headline = history.headline(fault);
    let news = history
        .mark(fault)
        .and_then(|mark| mark.news(lineage, fault));
    // XML has no way to write these.
    let text = |text: String| {
        text.replace(
            |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
            " ",
        )
    };
    Entry {
        id: Uuid::new_v5(&Uuid::NAMESPACE_OID, name.as_bytes()),
        title: text(format!(
            "{headline}: {} with {}",
            fault.case(),
            lineage.name()
        )),
        summary: text(format!(
            "{}: {}{}. {}",
            fault.status(),
            fault_groups::story(lineage, fault),
            news.map(|news| format!(" ({news})")).unwrap_or_default(),
            fault.message()
        )),
        link: links::failure(first),
        updated: step.cell().failing_since.unwrap_or(step.column.first_seen),
    }
}

pub async fn atom(view: View) -> Result<Response> {
    let site = view
        .state
        .settings()
        .public_url
        .as_ref()
        .map(|url| url.join(""))
        .unwrap_or_default();
    view.with(|_, history| {
        let entries = history
            .faults()
            .filter(|(_, it)| it.is_regression())
            .map(|(lineage, it)| entry(history, lineage, it));
        let entries = entries
            .k_largest_by_key(ENTRIES, |entry| (entry.updated, entry.id))
            .collect_vec();
        let updated = entries
            .first()
            .map_or(DateTime::UNIX_EPOCH, |entry| entry.updated);
        Ok((
            [(header::CONTENT_TYPE, "application/atom+xml")],
            Feed {
                site,
                updated,
                entries,
            }
            .render()?,
        )
            .into_response())
    })
    .await
}
