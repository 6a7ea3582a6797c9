//! `/machines` shows when each machine last reported, and which stacks it has run.

use askama::Template;
use axum::response::Html;
use chrono::{TimeDelta, Utc};

use super::{
    assets,
    frame::{Frame, render},
    paging::Paging,
    show,
};
use crate::server::{
    error::Result,
    find::{self, Machine},
    links,
    view::View,
};

/// A machine on a daily timer that has not reported for this long has missed two rounds.
const SILENT_AFTER: TimeDelta = TimeDelta::hours(50);
const MACHINES_PER_PAGE: usize = 200;
const MAX_STACKS_PER_MACHINE: usize = 6;

#[derive(Template)]
#[template(path = "machines.html")]
struct MachinesPage<'a> {
    frame: &'a Frame,
    machines: Vec<Machine<'a>>,
    paging: Paging,
}

pub async fn page(view: View) -> Result<Html<String>> {
    render(view, |store, _, frame| {
        // The page shows the present, whatever date the reader has chosen.
        let history = store.history()?;
        let machines = find::machines(store, &history)?;
        let paging = Paging::new(frame, machines.len(), MACHINES_PER_PAGE);
        let page = MachinesPage {
            frame,
            machines: paging.items(machines),
            paging,
        };
        Ok(page.render()?)
    })
    .await
}

impl MachinesPage<'_> {
    fn is_silent(machine: &Machine) -> bool {
        Utc::now() - machine.last_contact > SILENT_AFTER
    }
}
