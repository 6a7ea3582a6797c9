//! `/feed.atom` lists regressions and their fixes.

use askama::Template;
use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use chrono::{DateTime, Utc};
use itertools::Itertools;
use uuid::Uuid;

use super::{error::Result, links, view::View};
use crate::analysis::{Fault, History, Lineage, queries::fault_description};

const MAX_ENTRIES: usize = 100;

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed {
    /// Every link starts with this. Without `--public-url` it is empty, and links are relative.
    base_url: String,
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

pub async fn atom(view: View) -> Result<Response> {
    let base_url = match &view.state.settings().public_url {
        Some(url) => url.join(""),
        None => String::new(),
    };
    view.with_history(|_, history| {
        let xml = Feed::new(history, base_url).render()?;
        Ok(([(header::CONTENT_TYPE, "application/atom+xml")], xml).into_response())
    })
    .await
}

impl Feed {
    fn new(history: &History, base_url: String) -> Self {
        let entries = history
            .faults()
            .filter(|(_, fault)| fault.is_regression())
            .map(|(lineage, fault)| Entry::new(history, lineage, fault))
            .k_largest_by_key(MAX_ENTRIES, |entry| (entry.updated, entry.id))
            .collect_vec();
        let updated = match entries.first() {
            Some(newest) => newest.updated,
            None => DateTime::UNIX_EPOCH,
        };
        Self {
            base_url,
            updated,
            entries,
        }
    }
}

impl Entry {
    fn new(history: &History, lineage: &Lineage, fault: &Fault) -> Self {
        let headline = history.headline(fault);
        let title = format!("{headline}: {} with {}", fault.case(), lineage.name());

        let last_change = fault.fixed_in.as_ref().unwrap_or(fault.first_bad());
        let failing_since = last_change.cell().failing_since;
        Self {
            id: entry_id(fault),
            title: valid_in_xml(&title),
            summary: valid_in_xml(&summary(history, lineage, fault)),
            link: links::last_failure(fault.first_bad()),
            updated: failing_since.unwrap_or(last_change.column.first_seen),
        }
    }
}

/// Returns an id that changes when the fault is fixed, so that feed readers show the fix as new.
fn entry_id(fault: &Fault) -> Uuid {
    let kind = if fault.is_open() {
        "Regression"
    } else {
        "Fixed"
    };
    let first_bad_stack = fault.first_bad().column.no;
    let name = format!(
        "{kind} {} {} {first_bad_stack}",
        fault.case(),
        fault.revision()
    );
    Uuid::new_v5(&Uuid::NAMESPACE_OID, name.as_bytes())
}

fn summary(history: &History, lineage: &Lineage, fault: &Fault) -> String {
    let mut story = fault_description::describe_fault(lineage, fault);
    if let Some(mark) = history.mark_of(fault)
        && let Some(ticket_update) = mark.fix_update(lineage, fault)
    {
        story += &format!(" ({ticket_update})");
    }
    format!("{}: {story}. {}", fault.status(), fault.message())
}

/// Puts a space for each control character and non-character, since XML cannot write most of them.
fn valid_in_xml(text: &str) -> String {
    let is_invalid =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace(is_invalid, " ")
}
