//! `/regressions`

use serde::Deserialize;

use super::prelude::*;
use crate::analysis::{
    Slowdown,
    sift::{Sieve, State},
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
    choice: &'a Sieve,
    cases: usize,
    groups: Vec<Group<'a>>,
    /// Counted from 1.
    page: usize,
    pages: usize,
    slowdowns: Vec<(&'a Lineage, &'a Slowdown)>,
}

pub async fn page(
    view: View,
    Query(choice): Query<Sieve>,
    Query(paging): Query<Paging>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let groups = group::group(choice.faults(history));
        let (cases, pages) =
            (groups.iter().map(|it| it.faults.len()).sum(), groups.len().div_ceil(PAGE).max(1));
        let page = paging.page.clamp(1, pages);
        let groups = groups.into_iter().skip((page - 1) * PAGE).take(PAGE).collect();
        let slowdowns = history
            .slowdowns()
            .filter(|(lineage, _)| choice.takes_device(lineage))
            .take(PAGE)
            .collect();
        Ok(Page { frame, history, choice: &choice, cases, groups, page, pages, slowdowns }
            .render()?)
    })
    .await
}
