//! `/advice` says what moving to each version breaks and fixes, and which versions are safe.

use askama::Template;
use axum::response::Html;
use serde::Deserialize;

use super::{
    assets,
    frame::{Frame, render},
    menu::Menu,
    paging::Paging,
    show,
    upgrade::MoveAnswer,
};
use crate::{
    analysis::{
        Column, History, Lineage, LineageColumn,
        queries::advice::{self, Advice, Safety, advise},
    },
    corpus::AskedCases,
    model::StackNo,
    server::{
        error::Result,
        find, links,
        params::{CaseFilter, Query},
        view::View,
    },
};

const VERSIONS_PER_PAGE: usize = 40;
const MAX_CASES_LISTED: usize = 20;
/// A static site has a page for the moves from each of this many of a device's newest versions.
const MAX_PUBLISHED_STARTS: usize = 12;

#[derive(Deserialize)]
pub struct AdviceQuery {
    /// Any stack of a lineage stands for its device.
    device: Option<StackNo>,
    from: Option<StackNo>,
}

#[derive(Template)]
#[template(path = "advice.html")]
struct AdvicePage<'a> {
    frame: &'a Frame,
    history: &'a History,
    case_filter: &'a CaseFilter,
    /// An empty history has no lineage to advise on.
    answer: Option<Answer<'a>>,
}

struct Answer<'a> {
    from: LineageColumn<'a>,
    mismatch: Option<&'a str>,
    /// There is no such move if `from` is the newest version.
    move_to_newest: Option<MoveAnswer<'a>>,
    newest_safe: Option<LineageColumn<'a>>,
    paging: Paging,
    /// The newest version comes first.
    versions: Vec<Advice<'a>>,
}

pub async fn page(
    view: View,
    Query(query): Query<AdviceQuery>,
    Query(case_filter): Query<CaseFilter>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let lineage = match query.device.or(query.from) {
            Some(stack) => Some(find::stack(history, stack)?.lineage),
            None => default_lineage(history),
        };
        let asked = case_filter.cases_for_form(history, lineage.as_slice());
        let answer = lineage.map(|lineage| {
            let from = lineage.stack(find::advice_start(lineage, query.from));
            Answer::new(frame, history, from, &asked)
        });

        let page = AdvicePage {
            frame,
            history,
            case_filter: &case_filter,
            answer,
        };
        Ok(page.render()?)
    })
    .await
}

/// Prefers the user's own lineages to the reference results, and then the one with the most stacks.
fn default_lineage(history: &History) -> Option<&Lineage> {
    let lineages = history.lineages.iter().map(AsRef::<Lineage>::as_ref);
    lineages.max_by_key(|lineage| (!lineage.key.is_reference, lineage.columns.len()))
}

impl<'a> Answer<'a> {
    fn new(
        frame: &Frame,
        history: &History,
        from: LineageColumn<'a>,
        asked: &'a AskedCases,
    ) -> Self {
        let lineage = from.lineage;
        let newest = lineage.stack(advice::destination(lineage, from.column));
        let can_move = from.column.no != newest.column.no;
        let versions = advise(lineage, from.column, &asked.cases);
        let newest_safe = versions
            .iter()
            .rfind(|version| version.safety == Safety::Safe);
        let paging = Paging::new(frame, versions.len(), VERSIONS_PER_PAGE);
        Self {
            from,
            mismatch: asked.mismatch.as_deref(),
            move_to_newest: can_move.then(|| MoveAnswer::new(history, from, newest, &asked.cases)),
            newest_safe: newest_safe.map(|version| lineage.stack(version.column)),
            versions: paging.items(versions.into_iter().rev()),
            paging,
        }
    }
}

impl AdvicePage<'_> {
    /// Links to a comparison of the cases that this page is about.
    fn compare_link(&self, from: &Column, to: &Column) -> String {
        self.frame
            .link(self.case_filter.add_to(links::compare(from, to)))
    }

    /// Returns the CSS class of the status whose colour the advice borrows.
    fn safety_class(version: &Advice) -> &'static str {
        match version.safety {
            Safety::Safe => "pass",
            Safety::Unproven => "skip",
            Safety::Unsafe => "fail",
        }
    }
}
