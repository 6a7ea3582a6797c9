//! `/compare` shows what moving from one stack to another breaks and fixes.

use askama::Template;
use axum::response::Html;

use super::{
    assets,
    frame::{Frame, render},
    menu::Menu,
    paging::Paging,
    show,
};
use crate::{
    analysis::{
        Column, History, Lineage, LineageColumn,
        queries::compare::{Change, ChangeKind, Comparison},
    },
    model::StackNo,
    server::{
        error::Result,
        find, links,
        params::{CaseFilter, Query, StackPair},
        view::View,
    },
};

const CHANGES_PER_PAGE: usize = 300;

#[derive(Template)]
#[template(path = "compare.html")]
struct ComparePage<'a> {
    frame: &'a Frame,
    history: &'a History,
    case_filter: &'a CaseFilter,
    /// An empty history has no stacks to compare.
    comparison: Option<Comparison<'a>>,
    mismatch: Option<&'a str>,
    paging: Paging,
}

#[derive(Clone, Copy)]
struct Sides<'a> {
    from: LineageColumn<'a>,
    to: LineageColumn<'a>,
}

/// The changes of one kind that are on this page.
struct Section<'a> {
    kind: ChangeKind,
    changes: &'a [Change<'a>],
}

pub async fn page(
    view: View,
    Query(stacks): Query<StackPair>,
    Query(case_filter): Query<CaseFilter>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let sides = sides_to_show(history, &stacks)?;
        let lineages = sides
            .iter()
            .flat_map(|sides| [sides.from.lineage, sides.to.lineage]);
        let asked = case_filter.cases_for_form(history, &Vec::from_iter(lineages));
        let comparison = sides.map(|Sides { from, to }| Comparison::new(from, to, &asked.cases));
        let change_count = comparison
            .as_ref()
            .map_or(0, |comparison| comparison.changes.len());

        let page = ComparePage {
            frame,
            history,
            case_filter: &case_filter,
            comparison,
            mismatch: asked.mismatch.as_deref(),
            paging: Paging::new(frame, change_count, CHANGES_PER_PAGE),
        };
        Ok(page.render()?)
    })
    .await
}

/// Finds the two stacks. One that the query leaves out is filled in by a default.
fn sides_to_show<'a>(history: &'a History, stacks: &StackPair) -> Result<Option<Sides<'a>>> {
    let find_stack = |stack| find::stack(history, stack);
    let to = stacks.to.or_else(|| default_target(history));
    let to = to.map(find_stack).transpose()?;
    let from = stacks.from.map(find_stack).transpose()?;

    let Some(to) = to else {
        return Ok(None);
    };
    let from = from.unwrap_or_else(|| to.lineage.stack(previous_or_same(to)));
    Ok(Some(Sides { from, to }))
}

/// Returns the newest stack of the lineage that ran last.
///
/// Lineages with several stacks go before others, and the user's own before the reference results.
fn default_target(history: &History) -> Option<StackNo> {
    let preference = |lineage: &Lineage| {
        let has_several_stacks = lineage.columns.len() > 1;
        let is_own = !lineage.key.is_reference;
        (has_several_stacks, is_own, lineage.last_seen())
    };
    let lineage = history
        .lineages
        .iter()
        .max_by_key(|lineage| preference(lineage))?;
    Some(lineage.newest_column().no)
}

fn previous_or_same(LineageColumn { lineage, column }: LineageColumn<'_>) -> &Column {
    let earlier = lineage
        .columns
        .iter()
        .take_while(|other| other.no != column.no);
    match earlier.last() {
        Some(previous) => previous,
        None => column,
    }
}

impl<'a> ComparePage<'a> {
    fn sections(&self, comparison: &'a Comparison) -> impl Iterator<Item = Section<'a>> {
        let changes = &comparison.changes[self.paging.range.clone()];
        let by_kind = changes.chunk_by(|left, right| left.kind == right.kind);
        by_kind.map(|changes| Section {
            kind: changes[0].kind,
            changes,
        })
    }

    fn stack_menu(&self, chosen: &LineageColumn) -> Menu {
        Menu::of_stacks(self.history.lineage_columns(), *chosen)
    }
}
