//! `/machines`

use chrono::{DateTime, TimeDelta, Utc};

use super::prelude::*;
use crate::store::Store;

/// A machine on a daily timer that has been silent for this long has missed two rounds.
const SILENT: TimeDelta = TimeDelta::hours(50);

pub struct Machine<'a> {
    pub name: String,
    pub heard: DateTime<Utc>,
    /// The most recently run first.
    pub stacks: Vec<(&'a Lineage, &'a Column)>,
}

/// Without those that only the reference results name.
pub fn list<'a>(store: &Store, history: &'a History) -> Result<Vec<Machine<'a>>> {
    let used = history
        .columns()
        .flat_map(|(lineage, it)| it.machines.iter().map(move |name| (name, (lineage, &**it))));
    let mut stacks =
        used.sorted_by_key(|(_, (_, column))| std::cmp::Reverse(column.last_seen)).into_group_map();
    let machines = store.machines()?.into_iter().map(|(name, heard)| Machine {
        stacks: stacks.remove(&name).unwrap_or_default(),
        name,
        heard,
    });
    Ok(machines
        .filter(|it| it.stacks.is_empty() || it.stacks.iter().any(|(_, column)| !column.reference))
        .collect())
}

#[derive(Template)]
#[template(path = "machines.html")]
struct Page<'a> {
    frame: &'a Frame,
    machines: Vec<Machine<'a>>,
    silent_since: DateTime<Utc>,
}

pub async fn page(view: View) -> Result<Html<String>> {
    render(view, |store, _, frame| {
        Ok(Page {
            frame,
            machines: list(store, &*store.history()?)?,
            silent_since: Utc::now() - SILENT,
        }
        .render()?)
    })
    .await
}
