//! `/feed.atom` lists the newest entries of the log of news.

use askama::Template;
use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use chrono::{DateTime, Utc};
use itertools::Itertools;

use super::{error::Result, links, params::ScopeQuery, view::View};
use crate::{analysis::news::NewsEntry, text::valid_in_xml};

const MAX_ENTRIES: usize = 100;

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed<'a> {
    /// Every link starts with this. Without `--public-url` it is empty, and links are relative.
    base_url: String,
    scope: ScopeQuery,
    entries: Vec<&'a NewsEntry>,
}

pub async fn atom(view: View) -> Result<Response> {
    let state = view.state.clone();
    let scope = view.scope;
    let log = state.with_store(move |store| view.news(store)).await?;

    let public_url = state.settings().public_url.as_ref();
    let is_shown = |entry: &&NewsEntry| scope.includes_reference() || !entry.is_reference;
    let feed = Feed {
        base_url: public_url.map(|url| url.join("")).unwrap_or_default(),
        scope,
        entries: log
            .iter()
            .rev()
            .filter(is_shown)
            .take(MAX_ENTRIES)
            .collect(),
    };
    Ok((
        [(header::CONTENT_TYPE, "application/atom+xml")],
        feed.render()?,
    )
        .into_response())
}

impl Feed<'_> {
    fn updated(&self) -> DateTime<Utc> {
        let times = self.entries.iter().map(|entry| entry.updated);
        times.max().unwrap_or_default()
    }

    fn title(entry: &NewsEntry) -> String {
        let wording = &entry.wording;
        let cases = wording.list_cases(1, ToString::to_string);
        valid_in_xml(&format!(
            "{}: {cases} with {}",
            entry.headline(),
            wording.lineage
        ))
    }

    fn summary(entry: &NewsEntry) -> String {
        let wording = &entry.wording;
        let cases = wording.list_cases(wording.cases.len(), ToString::to_string);
        let retraction = entry
            .is_withdrawn()
            .then_some("The history no longer shows this.");
        let story = format!("{cases}: {}.", wording.story);
        valid_in_xml(&retraction.into_iter().chain([story.as_str()]).join(" "))
    }

    fn link(&self, entry: &NewsEntry) -> String {
        self.scope
            .link(links::result(&entry.run, &entry.wording.cases[0]))
    }
}
