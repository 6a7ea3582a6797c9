//! `/runs` lists the runs, with the newest first.

use askama::Template;
use axum::response::Html;

use super::{
    assets,
    frame::{Frame, render},
    show,
};
use crate::{
    analysis::History,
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
    history: &'a History,
    runs: Vec<RunSummary>,
    limit: usize,
}

pub async fn page(view: View, Query(query): Query<RunListQuery>) -> Result<Html<String>> {
    render(view, move |store, history, frame| {
        let filter = query.to_filter(&frame.scope);
        let page = RunsPage {
            frame,
            history,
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
        let before = links::escape_for_query(&oldest.dated().to_rfc3339());
        let mut address = format!("/runs?before={before}&before_run={}", oldest.no);
        for parameter in self.frame.parameters_named("stack limit") {
            address += &format!(
                "&{}={}",
                parameter.name,
                links::escape_for_query(&parameter.value)
            );
        }
        Some(self.frame.link(address))
    }
}
