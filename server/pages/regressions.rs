//! `/regressions`

use serde::Deserialize;

use super::prelude::*;
use crate::analysis::{
    Slowdown,
    queries::fault_filter::{FaultFilter, FaultState},
};

const PAGE: usize = 40;

#[derive(Deserialize)]
pub struct Paging {
    #[serde(default)]
    page: usize,
}

#[derive(Template)]
#[template(path = "regressions.html")]
struct Page<'a> {
    frame: &'a Frame,
    history: &'a History,
    choice: &'a FaultFilter,
    /// These two count the cases of all pages.
    fault_count: usize,
    weakness_count: usize,
    faults: Vec<FaultGroup<'a>>,
    weaknesses: Vec<FaultGroup<'a>>,
    /// Counted from 1.
    page: usize,
    pages: usize,
    slowdowns: Vec<(&'a Lineage, &'a Slowdown)>,
}

pub async fn page(
    view: View,
    Query(choice): Query<FaultFilter>,
    Query(paging): Query<Paging>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let sections = fault_groups::sections(history, choice.faults(history));
        let fault_count = fault_groups::count(&sections.faults);
        let weakness_count = fault_groups::count(&sections.weaknesses);
        let groups = sections.into_groups();
        let pages = groups.len().div_ceil(PAGE).max(1);
        let page = paging.page.clamp(1, pages);
        let shown = groups.into_iter().skip((page - 1) * PAGE).take(PAGE);
        let (weaknesses, faults) = shown.partition(|it| history.is_weakness(it.first().case()));
        let slowdowns = history
            .slowdowns()
            .filter(|(lineage, _)| choice.takes_device(lineage))
            .take(PAGE)
            .collect();
        let page = Page {
            frame,
            history,
            choice: &choice,
            fault_count,
            weakness_count,
            faults,
            weaknesses,
            page,
            pages,
            slowdowns,
        };
        Ok(page.render()?)
    })
    .await
}
