//! `/runs/{run}` shows the results of one run, and the stack that it ran on.

use askama::Template;
use axum::{extract::Path, response::Html};

use super::{
    assets,
    frame::{Frame, render},
    show,
};
use crate::{
    analysis::vendors,
    model::{CaseResult, RunNo, Status},
    server::{error::Result, find, links, view::View},
    store::RunSummary,
};

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage<'a> {
    frame: &'a Frame,
    run: RunSummary,
    results: Vec<CaseResult>,
}

pub async fn page(view: View, Path(run_no): Path<RunNo>) -> Result<Html<String>> {
    render(view, move |store, _, frame| {
        let run = find::run(store, run_no)?;
        let mut results = store.results(run_no)?;
        results.sort_by_key(|result| failures_first(result.outcome.status));

        let page = RunPage {
            frame,
            run,
            results,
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
