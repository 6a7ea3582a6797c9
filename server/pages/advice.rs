//! `/advice` says which versions are safe for the cases that a reader cares about.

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
        Column, History, Lineage,
        queries::advice::{Advice, Safety, advise},
    },
    model::StackNo,
    server::{
        error::Result,
        find, links,
        params::{CaseFilter, Query},
        view::View,
    },
};

#[derive(Deserialize)]
pub struct AdviceQuery {
    /// Any stack of a lineage stands for its device.
    device: Option<StackNo>,
}

#[derive(Template)]
#[template(path = "advice.html")]
struct AdvicePage<'a> {
    frame: &'a Frame,
    history: &'a History,
    case_filter: &'a CaseFilter,
    /// An empty history has no lineage to advise on.
    lineage: Option<&'a Lineage>,
    /// The newest version comes first.
    versions: Vec<Advice<'a>>,
}

pub async fn page(
    view: View,
    Query(query): Query<AdviceQuery>,
    Query(case_filter): Query<CaseFilter>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let lineage = match query.device {
            Some(stack) => Some(find::stack(history, stack)?.lineage),
            None => default_lineage(history),
        };
        let is_selected = case_filter.predicate(history)?;
        let mut versions = match lineage {
            Some(lineage) => advise(lineage, is_selected),
            None => Vec::new(),
        };
        versions.reverse();

        let page = AdvicePage {
            frame,
            history,
            case_filter: &case_filter,
            lineage,
            versions,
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

impl AdvicePage<'_> {
    /// Returns the newest safe version, or else the newest of those on which the most cases pass.
    fn best_version(&self) -> Option<&Advice<'_>> {
        // Of equal versions, `max_by_key` returns the last.
        let oldest_first = self.versions.iter().rev();
        oldest_first
            .filter(|version| version.passing > 0)
            .max_by_key(|version| (version.safety == Safety::Safe, version.passing))
    }

    /// Links to a comparison of the cases that this page is about.
    fn compare_link(&self, from: &Column, to: &Column) -> String {
        let mut address = links::compare(from, to);
        let case_query = serde_html_form::to_string(self.case_filter).unwrap_or_default();
        if !case_query.is_empty() {
            address += &format!("&{case_query}");
        }
        self.frame.link(address)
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
