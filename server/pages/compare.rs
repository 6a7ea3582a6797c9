//! `/compare` shows what moving from one stack to another breaks and fixes.

use askama::Template;
use axum::response::Html;

use super::{
    assets,
    frame::{Frame, render},
    show,
};
use crate::{
    analysis::{
        Column, History, Lineage, LineageColumn, StackStep,
        queries::compare::{Change, ChangeKind, compare},
    },
    model::StackNo,
    server::{
        error::Result,
        find, links,
        params::{CaseFilter, Query, StackPair},
        view::View,
    },
};

#[derive(Template)]
#[template(path = "compare.html")]
struct ComparePage<'a> {
    frame: &'a Frame,
    history: &'a History,
    case_filter: &'a CaseFilter,
    /// An empty history has no stacks to compare.
    step: Option<StackStep<'a>>,
    /// The changes are sorted by kind.
    changes: Vec<Change<'a>>,
}

/// The changes of one kind.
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
        let step = step_to_show(history, &stacks)?;
        let is_selected = case_filter.predicate(history)?;
        let mut changes = match step {
            Some(StackStep { from, to }) => compare(from, to),
            None => Vec::new(),
        };
        changes.retain(|change| is_selected(change.case));

        let page = ComparePage {
            frame,
            history,
            case_filter: &case_filter,
            step,
            changes,
        };
        Ok(page.render()?)
    })
    .await
}

/// Finds the two stacks. One that the query leaves out is filled in by a default.
fn step_to_show<'a>(history: &'a History, stacks: &StackPair) -> Result<Option<StackStep<'a>>> {
    let find_stack = |stack| find::stack(history, stack);
    let to = stacks.to.or_else(|| default_target(history));
    let to = to.map(find_stack).transpose()?;
    let from = stacks.from.map(find_stack).transpose()?;

    let Some(to) = to else {
        return Ok(None);
    };
    let from = match from {
        Some(from) => from.column,
        None => previous_or_same(to),
    };
    let to = to.column;
    Ok(Some(StackStep { from, to }))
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

impl ComparePage<'_> {
    fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        let by_kind = self.changes.chunk_by(|left, right| left.kind == right.kind);
        by_kind.map(|changes| Section {
            kind: changes[0].kind,
            changes,
        })
    }

    fn count(&self, kind: ChangeKind) -> usize {
        self.changes
            .iter()
            .filter(|change| change.kind == kind)
            .count()
    }
}
