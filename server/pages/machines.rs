//! `/machines`

use chrono::{DateTime, TimeDelta, Utc};

use super::prelude::*;

/// A machine on a daily timer that has been silent for this long has missed two rounds.
const SILENT: TimeDelta = TimeDelta::hours(50);

#[derive(Template)]
#[template(path = "machines.html")]
struct Page<'a> {
    frame: &'a Frame,
    machines: Vec<find::Machine<'a>>,
    silent_since: DateTime<Utc>,
}

pub async fn page(view: View) -> Result<Html<String>> {
    render(view, |store, _, frame| {
        Ok(Page {
            frame,
            machines: find::machines(store, &*store.history()?)?,
            silent_since: Utc::now() - SILENT,
        }
        .render()?)
    })
    .await
}
