//! `/cases/{id}` shows why a case exists, its source, and where it fails.
//!
//! For an application it also shows the kernels that it launches, and its diagnoses.

use std::cmp::Reverse;

use askama::Template;
use axum::{extract::Path, response::Html};
use itertools::Itertools;

use super::{
    assets, fault_entry,
    frame::{Frame, render},
    highlight::{Piece, highlight},
    paging::Paging,
    show,
    stack_cell::StackCell,
};
use crate::{
    analysis::{
        History, Lineage, LineageColumn,
        queries::{
            fault_description,
            fault_groups::{self, FaultGroup},
        },
    },
    corpus::CaseOrigin,
    model::{Activity, CaseId, CaseSource, Diagnosis, Revision, Workaround},
    opencl_c,
    server::{
        error::Result,
        find::{self, CaseRevision},
        links,
        view::View,
    },
    store::{ResultRow, Store},
};

const MAX_SOURCE_BYTES: usize = 48 * 1024;
const MAX_SOURCE_LINES: usize = 2000;
const LINEAGES_PER_PAGE: usize = 50;
const MAX_VERSIONS_PER_LINEAGE: usize = 40;
const MAX_FAULT_GROUPS: usize = 50;
const MAX_WORKAROUNDS: usize = 50;
const MAX_TIMED_VERSIONS: usize = 50;
const MAX_DIAGNOSES: u32 = 5;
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
    diagnoses: Vec<Diagnosis>,
    /// This is what an application did in its latest run.
    activity: Option<Box<Activity>>,
    paging: Paging,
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

struct StackWorkaround<'a> {
    stack: LineageColumn<'a>,
    workaround: Workaround,
}

struct StackResult<'a> {
    stack: LineageColumn<'a>,
    result: ResultRow,
}

pub async fn page(view: View, Path(case): Path<CaseId>) -> Result<Html<String>> {
    render(view, move |store, history, frame| {
        let CaseRevision { revision, source } = find::case(store, history, &case)?;
        let timelines = timelines(history, &case);
        let latest_results = latest_results(store, &case, &timelines)?;
        let paging = Paging::new(frame, timelines.len(), LINEAGES_PER_PAGE);
        let page = CasePage {
            frame,
            history,
            case: &case,
            source_lines: source.as_ref().map(highlight_start).unwrap_or_default(),
            fault_groups: fault_groups::group(history.faults_of(&case)),
            workarounds: workarounds(store, history, &case, &revision)?,
            diagnoses: store.diagnoses(Some(&case), frame.scope.end(), MAX_DIAGNOSES)?,
            activity: latest_activity(store, history, &case)?,
            timelines: paging.items(timelines),
            paging,
            latest_results,
            revision,
            source,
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

fn latest_activity(
    store: &Store,
    history: &History,
    case: &CaseId,
) -> Result<Option<Box<Activity>>> {
    let Some(cell) = history.latest_cell(case) else {
        return Ok(None);
    };
    let result = find::result(store, cell.shown_result().run, case)?;
    Ok(result.outcome.activity)
}

fn timelines<'a>(history: &'a History, case: &CaseId) -> Vec<Timeline<'a>> {
    let mut timelines = Vec::new();
    for lineage in &history.lineages {
        let mut versions = Vec::new();
        for column in &lineage.columns {
            if let Some(cell) = lineage.current_cell(column, case) {
                versions.push(StackCell {
                    stack: lineage.stack(column),
                    cell,
                });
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
    for stack in history.lineage_columns() {
        for workaround in by_stack.remove(&stack.column.no).unwrap_or_default() {
            in_column_order.push(StackWorkaround { stack, workaround });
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
    for &StackCell { stack, .. } in recent_stacks {
        let column = stack.column;
        let limit = MAX_LATEST_RESULTS as u32;
        for result in store.latest_results(case, column.no, column.last_seen, limit)? {
            results.push(StackResult { stack, result });
        }
    }

    let newest_first = |found: &StackResult| Reverse(found.result.started);
    let newest = results
        .into_iter()
        .k_smallest_by_key(MAX_LATEST_RESULTS, newest_first);
    Ok(newest.collect())
}

impl Timeline<'_> {
    fn older_count(&self) -> usize {
        self.versions.len().saturating_sub(MAX_VERSIONS_PER_LINEAGE)
    }

    fn newest_versions(&self) -> &[StackCell<'_>] {
        &self.versions[self.older_count()..]
    }
}

impl CasePage<'_> {
    fn timed_versions(&self) -> Vec<&StackCell<'_>> {
        let is_timed = |version: &&StackCell| {
            version.cell.build_times.count > 0 || version.cell.kernel_times.count > 0
        };
        let versions = self.timelines.iter().flat_map(Timeline::newest_versions);
        versions.filter(is_timed).collect()
    }

    fn is_source_cut(&self, source: &CaseSource) -> bool {
        source.text.len() > MAX_SOURCE_BYTES || self.source_lines.len() > MAX_SOURCE_LINES
    }

    fn json_link(&self) -> String {
        self.frame
            .link(format!("/api/v1{}", links::case(self.case)))
    }

    fn faults_link(&self) -> String {
        let search = links::escape_for_query(self.case.as_str());
        self.frame.link(format!("/regressions?all=true&q={search}"))
    }
}
