//! `/runs`

use chrono::{DateTime, Days, NaiveTime, Utc};
use serde::Deserialize;

use super::prelude::*;
use crate::{
    analysis::vendors,
    model::StackNo,
    server::view::Scope,
    store::{RunFilter, RunSummary},
};

const PAGE: u32 = 50;

/// Which runs a reader wants, here and in the API.
#[derive(Deserialize)]
pub struct Listing {
    stack: Option<StackNo>,
    /// Those that started before this.
    before: Option<DateTime<Utc>>,
    limit: Option<u32>,
}

impl Listing {
    pub fn filter(&self, scope: &Scope) -> RunFilter {
        let day_end = scope.as_of.and_then(|day| day.checked_add_days(Days::new(1)));
        RunFilter {
            stack: self.stack,
            before: self
                .before
                .into_iter()
                .chain(day_end.map(|day| day.and_time(NaiveTime::MIN).and_utc()))
                .min(),
            reference: scope.reference != Some(false),
            limit: self.limit.unwrap_or(PAGE).min(1000),
        }
    }
}

#[derive(Template)]
#[template(path = "runs.html")]
struct Page<'a> {
    frame: &'a Frame,
    runs: Vec<RunSummary>,
    /// Where the next page starts.
    older: Option<String>,
}

pub async fn page(view: View, Query(listing): Query<Listing>) -> Result<Html<String>> {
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
