//! `/runs/{run}` shows the results of one run, and the stack that it ran on.

use askama::Template;
use axum::{extract::Path, response::Html};

use super::{
    assets,
    frame::{Frame, render},
    paging::Paging,
    show,
};
use crate::{
    analysis::History,
    model::{CaseResult, RunNo, Status},
    server::{error::Result, find, links, view::View},
    store::RunSummary,
};

const RESULTS_PER_PAGE: usize = 500;

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage<'a> {
    frame: &'a Frame,
    history: &'a History,
    run: RunSummary,
    paging: Paging,
    results: Vec<CaseResult>,
}

pub async fn page(view: View, Path(run_no): Path<RunNo>) -> Result<Html<String>> {
    render(view, move |store, history, frame| {
        let run = find::run(store, run_no)?;
        let mut results = store.results(run_no)?;
        results.sort_by_key(|result| failures_first(result.outcome.status));

        let paging = Paging::new(frame, results.len(), RESULTS_PER_PAGE);
        let page = RunPage {
            frame,
            history,
            run,
            results: paging.items(results),
            paging,
        };
        Ok(page.render()?)
    })
    .await
}

fn failures_first(status: Status) -> u8 {
    match status {
        Status::Fail | Status::Hang | Status::Crash => 0,
        Status::Skip | Status::Blocked => 1,
        Status::Pass => 2,
    }
}
