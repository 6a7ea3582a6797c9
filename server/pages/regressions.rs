//! `/regressions`

use serde::Deserialize;

use super::prelude::*;
use crate::{
    analysis::{Fault, Slowdown, matrix::Filter},
    model::StackNo,
};

const PAGE: usize = 40;

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum State {
    #[default]
    Any,
    Open,
    Fixed,
}

/// Which faults a reader wants, here and in the API.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Choice {
    /// Also those with no good version before them.
    all: bool,
    state: State,
    untriaged: bool,
    device: Option<StackNo>,
    q: String,
    page: usize,
}

impl Choice {
    fn takes_device(&self, lineage: &Lineage) -> bool {
        self.device.is_none_or(|no| lineage.column(no).is_some())
    }

    pub fn faults<'a>(
        &self,
        history: &'a History,
    ) -> impl Iterator<Item = (&'a Lineage, &'a Fault)> {
        let search = Filter { q: self.q.clone(), ..Filter::default() };
        history.faults().filter(move |(lineage, fault)| {
            (self.all || fault.is_regression())
                && (self.state == State::Any || fault.is_open() == (self.state == State::Open))
                && (!self.untriaged || history.mark(fault).is_none())
                && self.takes_device(lineage)
                && search.takes_case(history, fault.case())
        })
    }
}

#[derive(Template)]
#[template(path = "regressions.html")]
struct Page<'a> {
    frame: &'a Frame,
    history: &'a History,
    choice: &'a Choice,
    cases: usize,
    groups: Vec<Group<'a>>,
    /// Counted from 1.
    page: usize,
    pages: usize,
    slowdowns: Vec<(&'a Lineage, &'a Slowdown)>,
}

pub async fn page(view: View, Query(choice): Query<Choice>) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let groups = group::group(choice.faults(history));
        let (cases, pages) =
            (groups.iter().map(|it| it.faults.len()).sum(), groups.len().div_ceil(PAGE).max(1));
        let page = choice.page.clamp(1, pages);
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
