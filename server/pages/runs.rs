//! `/runs`

use super::prelude::*;
use crate::{analysis::vendors, server::params::RunListQuery, store::RunSummary};

#[derive(Template)]
#[template(path = "runs.html")]
struct Page<'a> {
    frame: &'a Frame,
    runs: Vec<RunSummary>,
    /// Where the next page starts.
    older: Option<String>,
}

pub async fn page(view: View, Query(listing): Query<RunListQuery>) -> Result<Html<String>> {
    render(view, move |store, _, frame| {
        let filter = listing.filter(&frame.scope);
        let runs = store.runs(&filter)?;
        let older = runs
            .last()
            .filter(|_| runs.len() == filter.limit as usize)
            .map(|run| run.started.to_rfc3339());
        Ok(Page { frame, runs, older }.render()?)
    })
    .await
}
