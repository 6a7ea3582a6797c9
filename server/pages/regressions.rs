//! `/regressions` lists faults, weaknesses and slowdowns.

use askama::Template;
use axum::response::Html;
use serde::Deserialize;

use super::{
    assets,
    frame::{Frame, render},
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
const MAX_SLOWDOWNS: usize = 40;

#[derive(Deserialize)]
pub struct PageQuery {
    #[serde(default)]
    page: usize,
}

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
    /// The first page is number 1.
    page_number: usize,
    page_count: usize,
}

pub async fn page(
    view: View,
    Query(filter): Query<FaultFilter>,
    Query(query): Query<PageQuery>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let sections = fault_groups::sections(history, filter.faults(history));
        let faults_on_all_pages = fault_groups::count_faults(&sections.faults);
        let weaknesses_on_all_pages = fault_groups::count_faults(&sections.weaknesses);

        let groups = sections.into_groups();
        let page_count = groups.len().div_ceil(GROUPS_PER_PAGE).max(1);
        let page_number = query.page.clamp(1, page_count);
        let (weaknesses, faults) = groups
            .into_iter()
            .skip((page_number - 1) * GROUPS_PER_PAGE)
            .take(GROUPS_PER_PAGE)
            .partition(|group| history.is_weakness(group.first().case()));

        let page = RegressionsPage {
            frame,
            history,
            filter: &filter,
            faults_on_all_pages,
            weaknesses_on_all_pages,
            faults,
            weaknesses,
            page_number,
            page_count,
        };
        Ok(page.render()?)
    })
    .await
}

impl RegressionsPage<'_> {
    fn slowdowns(&self) -> Vec<(&Lineage, &Slowdown)> {
        self.history
            .slowdowns()
            .filter(|(lineage, _)| self.filter.keeps_lineage(lineage))
            .take(MAX_SLOWDOWNS)
            .collect()
    }
}
