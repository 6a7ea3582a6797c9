//! `/regressions` lists faults, weaknesses and slowdowns.

use askama::Template;
use axum::response::Html;

use super::{
    assets, fault_entry,
    frame::{Frame, render},
    menu::Menu,
    paging::Paging,
    show,
};
use crate::{
    analysis::{
        History, Lineage, Slowdown,
        queries::{
            fault_description,
            fault_filter::{FaultFilter, FaultState},
            fault_groups::{self, FaultGroup},
        },
    },
    server::{error::Result, links, params::Query, view::View},
};

const GROUPS_PER_PAGE: usize = 40;
const SLOWDOWNS_PER_PAGE: usize = 40;

#[derive(Template)]
#[template(path = "regressions.html")]
struct RegressionsPage<'a> {
    frame: &'a Frame,
    history: &'a History,
    filter: &'a FaultFilter,
    faults_on_all_pages: usize,
    weaknesses_on_all_pages: usize,
    faults: Vec<FaultGroup<'a>>,
    weaknesses: Vec<FaultGroup<'a>>,
    paging: Paging,
    slowdowns: Vec<(&'a Lineage, &'a Slowdown)>,
    slowdown_paging: Paging,
}

pub async fn page(view: View, Query(filter): Query<FaultFilter>) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let sections = fault_groups::sections(history, filter.faults(history));
        let faults_on_all_pages = fault_groups::count_faults(&sections.faults);
        let weaknesses_on_all_pages = fault_groups::count_faults(&sections.weaknesses);

        let groups = sections.into_groups();
        let paging = Paging::new(frame, groups.len(), GROUPS_PER_PAGE);
        let (weaknesses, faults) = paging
            .items(groups)
            .into_iter()
            .partition(|group| history.is_weakness(group.first().case()));

        let slowdowns = Vec::from_iter(filter.slowdowns(history));
        let slowdown_paging = Paging::named(frame, "slower", slowdowns.len(), SLOWDOWNS_PER_PAGE);

        let page = RegressionsPage {
            frame,
            history,
            filter: &filter,
            faults_on_all_pages,
            weaknesses_on_all_pages,
            faults,
            weaknesses,
            paging,
            slowdowns: slowdown_paging.items(slowdowns),
            slowdown_paging,
        };
        Ok(page.render()?)
    })
    .await
}
