//! What stands around every page, and keeps a reader's date and choice of results from link to link.

use axum::response::Html;
use chrono::Utc;
use itertools::Itertools;

use crate::{
    analysis::{History, RunProgress},
    model::StackNo,
    server::{Result, links, params::Scope, view::View},
    store::Store,
};

#[derive(Default)]
pub struct Frame {
    pub scope: Scope,
    pub viewer: Option<String>,
    /// The state of the store that the page shows. With it, the page follows changes.
    pub generation: Option<i64>,
    pub has_reference: bool,
    pub running: Vec<(String, StackNo, RunProgress)>,
    path: String,
    query: Vec<(String, String)>,
    /// The scope as a query.
    carried: String,
}

/// Hands `page` what it needs, on a thread that may block.
pub async fn render(
    view: View,
    page: impl FnOnce(&Store, &History, &Frame) -> Result<String> + Send + 'static,
) -> Result<Html<String>> {
    let state = view.state.clone();
    let work = move |store: &Store| {
        let generation = view
            .scope
            .as_of
            .is_none()
            .then(|| store.generation())
            .transpose()?;
        let (history, now) = (view.history(store)?, Utc::now());
        let running = history
            .columns()
            .filter(|_| generation.is_some())
            .filter_map(|(lineage, column)| {
                let progress = column.running(now)?;
                Some((
                    format!("{} on {}", column.driver(), lineage.device()),
                    column.no,
                    progress,
                ))
            });
        let query: Vec<(String, String)> =
            serde_html_form::from_str(view.uri.query().unwrap_or_default()).unwrap_or_default();
        let frame = Frame {
            generation,
            has_reference: store
                .history()?
                .lineages
                .iter()
                .any(|lineage| lineage.key.reference),
            running: running.collect(),
            path: view.uri.path().to_owned(),
            query: query
                .into_iter()
                .filter(|(_, value)| !value.is_empty())
                .collect(),
            carried: serde_html_form::to_string(&view.scope).unwrap_or_default(),
            scope: view.scope,
            viewer: view.viewer,
        };
        page(store, &history, &frame).map(Html)
    };
    state.query(work).await
}

impl Frame {
    pub const SECTIONS: [(&str, &str); 8] = [
        ("/", "Overview"),
        ("/matrix", "Matrix"),
        ("/regressions", "Regressions"),
        ("/devices", "Devices"),
        ("/compare", "Compare"),
        ("/advice", "Advice"),
        ("/runs", "Runs"),
        ("/machines", "Machines"),
    ];

    pub fn is_in(&self, section: &str) -> bool {
        self.path.split('/').nth(1) == section.split('/').nth(1)
    }

    /// Another page, in the same scope.
    pub fn to(&self, address: impl std::fmt::Display) -> String {
        let address = address.to_string();
        let joint = if address.contains('?') { '&' } else { '?' };
        if self.carried.is_empty() {
            address
        } else {
            format!("{address}{joint}{}", self.carried)
        }
    }

    fn address<'a>(path: &str, query: impl Iterator<Item = (&'a str, &'a str)>) -> String {
        let query = query
            .map(|(key, value)| format!("{}={}", links::value(key), links::value(value)))
            .join("&");
        if query.is_empty() {
            path.to_owned()
        } else {
            format!("{path}?{query}")
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.query
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn here(&self) -> String {
        self.same_query(&self.path)
    }

    /// Another path with this page's query.
    pub fn same_query(&self, path: impl std::fmt::Display) -> String {
        Self::address(&path.to_string(), self.pairs())
    }

    /// This page with one parameter changed. An empty value removes it.
    pub fn with(&self, key: &str, value: impl std::fmt::Display) -> String {
        let value = value.to_string();
        let others = self.pairs().filter(|pair| pair.0 != key);
        Self::address(
            &self.path,
            others.chain((!value.is_empty()).then_some((key, value.as_str()))),
        )
    }

    /// For a form's hidden fields.
    pub fn kept(&self, keys: &str) -> Vec<(&str, &str)> {
        self.pairs()
            .filter(|pair| keys.split(' ').any(|key| key == pair.0))
            .collect()
    }

    pub fn hides_reference(&self) -> bool {
        self.scope.reference == Some(false)
    }
}
