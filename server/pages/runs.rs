//! `/runs` lists the runs, with the newest first.

use askama::Template;
use axum::response::Html;

use super::{
    assets,
    frame::{Frame, render},
    show,
};
use crate::{
    analysis::vendors,
    server::{
        error::Result,
        links,
        params::{Query, RunListQuery},
        view::View,
    },
    store::RunSummary,
};

#[derive(Template)]
#[template(path = "runs.html")]
struct RunsPage<'a> {
    frame: &'a Frame,
    runs: Vec<RunSummary>,
    limit: usize,
}

pub async fn page(view: View, Query(query): Query<RunListQuery>) -> Result<Html<String>> {
    render(view, move |store, _, frame| {
        let filter = query.to_filter(&frame.scope);
        let page = RunsPage {
            frame,
            runs: store.runs(&filter)?,
            limit: filter.limit as usize,
        };
        Ok(page.render()?)
    })
    .await
}

impl RunsPage<'_> {
    /// Links to the next page. There can be one only if this page is full.
    fn older_runs_link(&self) -> Option<String> {
        if self.runs.len() < self.limit {
            return None;
        }
        let oldest = self.runs.last()?;
        Some(self.frame.link_with("before", oldest.started.to_rfc3339()))
    }
}
