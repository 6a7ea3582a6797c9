//! `/cases/{id}` shows why a case exists, its source, and where it fails.

use std::cmp::Reverse;

use askama::Template;
use axum::{extract::Path, response::Html};
use itertools::Itertools;

use super::{
    assets,
    frame::{Frame, render},
    highlight::{Piece, highlight},
    show,
};
use crate::{
    analysis::{
        Cell, Column, History, Lineage,
        queries::{
            fault_description,
            fault_groups::{self, FaultGroup},
        },
    },
    model::{CaseId, CaseSource, Revision, Workaround},
    opencl_c,
    server::{
        error::Result,
        find::{self, CaseRevision},
        links,
        view::View,
    },
    store::{ResultRow, Store},
};

const MAX_SOURCE_BYTES: usize = 128 * 1024;
const MAX_LATEST_RESULTS: usize = 15;

#[derive(Template)]
#[template(path = "case.html")]
struct CasePage<'a> {
    frame: &'a Frame,
    history: &'a History,
    case: &'a CaseId,
    revision: Revision,
    source: Option<CaseSource>,
    source_lines: Vec<Vec<Piece>>,
    timelines: Vec<Timeline<'a>>,
    fault_groups: Vec<FaultGroup<'a>>,
    workarounds: Vec<StackWorkaround<'a>>,
    latest_results: Vec<StackResult<'a>>,
}

/// The versions of one lineage that have run the case.
struct Timeline<'a> {
    lineage: &'a Lineage,
    versions: Vec<StackCell<'a>>,
}

struct StackCell<'a> {
    column: &'a Column,
    cell: &'a Cell,
}

struct StackWorkaround<'a> {
    column: &'a Column,
    workaround: Workaround,
}

struct StackResult<'a> {
    column: &'a Column,
    result: ResultRow,
}

pub async fn page(view: View, Path(case): Path<CaseId>) -> Result<Html<String>> {
    render(view, move |store, history, frame| {
        let CaseRevision { revision, source } = find::case(store, history, &case)?;
        let timelines = timelines(history, &case);
        let page = CasePage {
            frame,
            history,
            case: &case,
            source_lines: source.as_ref().map(highlight_start).unwrap_or_default(),
            fault_groups: fault_groups::group(history.faults_of(&case)),
            workarounds: workarounds(store, history, &case, &revision)?,
            latest_results: latest_results(store, &case, &timelines)?,
            revision,
            source,
            timelines,
        };
        Ok(page.render()?)
    })
    .await
}

fn highlight_start(source: &CaseSource) -> Vec<Vec<Piece>> {
    let shown_bytes = source.text.len().min(MAX_SOURCE_BYTES);
    let text = opencl_c::source::normalised(&source.text[..shown_bytes]);
    highlight(&String::from_utf8_lossy(&text))
}

fn timelines<'a>(history: &'a History, case: &CaseId) -> Vec<Timeline<'a>> {
    let mut timelines = Vec::new();
    for lineage in &history.lineages {
        let mut versions = Vec::new();
        for column in &lineage.columns {
            if let Some(cell) = lineage.current_cell(column, case) {
                versions.push(StackCell { column, cell });
            }
        }
        if !versions.is_empty() {
            timelines.push(Timeline { lineage, versions });
        }
    }
    timelines
}

fn workarounds<'a>(
    store: &Store,
    history: &'a History,
    case: &CaseId,
    revision: &Revision,
) -> Result<Vec<StackWorkaround<'a>>> {
    let mut by_stack = store.workarounds(case, revision)?;
    let mut in_column_order = Vec::new();
    for column in history.columns() {
        for workaround in by_stack.remove(&column.no).unwrap_or_default() {
            in_column_order.push(StackWorkaround { column, workaround });
        }
    }
    Ok(in_column_order)
}

/// Returns the newest results of the case on any stack, with the newest first.
fn latest_results<'a>(
    store: &Store,
    case: &CaseId,
    timelines: &[Timeline<'a>],
) -> Result<Vec<StackResult<'a>>> {
    // Only the stacks that ran the case last can hold one of its newest results.
    let recent_stacks = timelines
        .iter()
        .flat_map(|timeline| &timeline.versions)
        .k_largest_by_key(MAX_LATEST_RESULTS, |version| version.cell.latest);

    let mut results = Vec::new();
    for &StackCell { column, .. } in recent_stacks {
        let limit = MAX_LATEST_RESULTS as u32;
        for result in store.latest_results(case, column.no, column.last_seen, limit)? {
            results.push(StackResult { column, result });
        }
    }

    let newest_first = |found: &StackResult| Reverse(found.result.started);
    let newest = results
        .into_iter()
        .k_smallest_by_key(MAX_LATEST_RESULTS, newest_first);
    Ok(newest.collect())
}

impl CasePage<'_> {
    fn timed_versions(&self) -> impl Iterator<Item = &StackCell<'_>> {
        self.timelines
            .iter()
            .flat_map(|timeline| &timeline.versions)
            .filter(|version| {
                version.cell.build_times.count > 0 || version.cell.kernel_times.count > 0
            })
    }

    fn has_times(&self) -> bool {
        self.timed_versions().next().is_some()
    }
}
