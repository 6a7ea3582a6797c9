//! `/runs/{run}`

use axum::extract::Path;

use super::prelude::*;
use crate::{
    analysis::vendors,
    model::{CaseResult, RunNo, Status},
    store::RunSummary,
};

#[derive(Template)]
#[template(path = "run.html")]
struct Page<'a> {
    frame: &'a Frame,
    run: RunSummary,
    /// Failures first.
    results: Vec<CaseResult>,
}

pub async fn page(view: View, Path(no): Path<RunNo>) -> Result<Html<String>> {
    render(view, move |store, _, frame| {
        let (run, mut results) = (find::run(store, no)?, store.results(no)?);
        results.sort_by_key(|it| {
            (
                !it.outcome.status.is_failure(),
                it.outcome.status == Status::Pass,
            )
        });
        Ok(Page {
            frame,
            run,
            results,
        }
        .render()?)
    })
    .await
}
