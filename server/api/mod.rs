//! The routes of `/api/v1` that read. `docs/api.md` describes them, and `uploads` has the others.

pub mod matrix;

use axum::{
    Json,
    body::Body,
    extract::Path,
    response::{IntoResponse, Response},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::matrix::CellEntry;
use super::{
    error::{Error, Result},
    find::{self, CaseRevision, Machine},
    params::{CaseFilter, Query, RunListQuery, StackPair},
    pasted,
    view::View,
};
use crate::{
    analysis::{
        ComparisonEntry, FaultEntry, History, LineageColumn, SlowdownEntry, StackEntry,
        queries::{advice, compare::Comparison, fault_filter::FaultFilter},
    },
    import,
    model::{CaseId, Run, RunNo, StackNo, limits},
    store::Store,
};

const MAX_DIAGNOSES: u32 = 100;

/// Serialises the value at once, so that it may borrow from the history.
fn respond(value: impl Serialize) -> Result<Response> {
    Ok(Json(value).into_response())
}

pub async fn regressions(view: View, Query(filter): Query<FaultFilter>) -> Result<Response> {
    view.with_history(move |_, history| {
        let faults = filter.faults(history);
        let entries = faults.map(|(lineage, fault)| FaultEntry::new(history, lineage, fault));
        respond(entries.collect_vec())
    })
    .await
}

pub async fn explain(view: View, body: Body) -> Result<Response> {
    let text = pasted::read_body(body, limits::PASTED_TEXT).await?;
    let state = view.state.clone();
    let answering = state.with_store(move |store| {
        let text = import::read_pasted_text(&text[..])
            .map_err(|error| Error::BadRequest(format!("{error:#}")))?;
        pasted::with_answer(&view, store, &text, |answer| respond(answer.entries()))
    });
    answering.await
}

pub async fn stacks(view: View) -> Result<Response> {
    view.with_history(|_, history| {
        let columns = history.lineage_columns();
        let entries = columns.map(StackEntry::new);
        respond(entries.collect_vec())
    })
    .await
}

pub async fn cases(view: View) -> Result<Response> {
    view.with_history(|_, history| {
        let cases = history.cases().into_iter();
        let entries = cases.map(|case| json!({ "case": case, "title": history.title(case) }));
        respond(entries.collect_vec())
    })
    .await
}

pub async fn case(view: View, Path(case): Path<CaseId>) -> Result<Response> {
    let end = view.scope.end();
    view.with_history(move |store, history| {
        let CaseRevision { revision, source } = find::case(store, history, &case)?;
        let faults = history.faults_of(&case);
        let faults = faults.map(|(lineage, fault)| FaultEntry::new(history, lineage, fault));
        let workarounds = store.workarounds(&case, &revision)?;
        respond(json!({
            "case": case,
            "revision": revision,
            "source": source,
            "cells": cells_with_times(history, &case),
            "faults": faults.collect_vec(),
            "workarounds": workarounds,
            "diagnoses": store.diagnoses(Some(&case), end, MAX_DIAGNOSES)?,
        }))
    })
    .await
}

/// Returns an entry for each stack that has run the case.
fn cells_with_times(history: &History, case: &CaseId) -> Vec<Value> {
    let mut entries = Vec::new();
    for LineageColumn { lineage, column } in history.lineage_columns() {
        let Some(cell) = lineage.current_cell(column, case) else {
            continue;
        };
        let mut entry = json!(CellEntry::new(cell, column.no, lineage.is_outdated(cell)));
        entry["build_seconds"] = json!(cell.build_times.typical_seconds());
        entry["kernel_seconds"] = json!(cell.kernel_times.typical_seconds());
        entries.push(entry);
    }
    entries
}

pub async fn compare(
    view: View,
    Query(stacks): Query<StackPair>,
    Query(case_filter): Query<CaseFilter>,
) -> Result<Response> {
    let (Some(from), Some(to)) = (stacks.from, stacks.to) else {
        let message = "Name two stacks, with `from` and `to`. /api/v1/stacks lists their numbers.";
        return Err(Error::BadRequest(message.into()));
    };
    view.with_history(move |_, history| {
        let from = find::stack(history, from)?;
        let to = find::stack(history, to)?;
        let asked = case_filter.cases(history, &[from.lineage, to.lineage])?;
        // An empty list would read as an all-clear.
        if let Some(mismatch) = &asked.mismatch
            && asked.cases.is_empty()
        {
            return Err(Error::BadRequest(format!(
                "Nothing is compared, since {mismatch}."
            )));
        }

        let comparison = Comparison::new(from, to, &asked.cases);
        let changes = comparison.changes.iter();
        let entries =
            changes.map(|change| ComparisonEntry::new(history, comparison.step(), change));
        respond(entries.collect_vec())
    })
    .await
}

#[derive(Deserialize)]
pub struct AdviceQuery {
    /// Any stack of a lineage stands for its device.
    device: StackNo,
    from: Option<StackNo>,
}

pub async fn advice(
    view: View,
    Query(query): Query<AdviceQuery>,
    Query(case_filter): Query<CaseFilter>,
) -> Result<Response> {
    view.with_history(move |_, history| {
        let lineage = find::stack(history, query.device)?.lineage;
        let from = find::advice_start(lineage, query.from);
        let asked = case_filter.cases(history, &[lineage])?;
        respond(advice::advise(lineage, from, &asked.cases))
    })
    .await
}

pub async fn slowdowns(view: View) -> Result<Response> {
    view.with_history(|_, history| {
        let slowdowns = history.slowdowns();
        let entries = slowdowns.map(|(lineage, slowdown)| SlowdownEntry::new(lineage, slowdown));
        respond(entries.collect_vec())
    })
    .await
}

pub async fn machines(view: View) -> Result<Response> {
    view.with_history(|store, history| {
        let machines = find::machines(store, history)?;
        respond(machines.iter().map(machine_entry).collect_vec())
    })
    .await
}

fn machine_entry(machine: &Machine) -> Value {
    let stacks = machine.stacks.iter().map(|stack| stack.column.no);
    json!({
        "machine": machine.name,
        "heard": machine.last_contact,
        "stacks": stacks.collect_vec(),
    })
}

/// Answers with a number that changes on every write. Open pages poll it.
pub async fn generation(view: View) -> Result<Response> {
    respond(view.state.with_store(|store| store.generation()).await?)
}

pub async fn runs(view: View, Query(query): Query<RunListQuery>) -> Result<Response> {
    let filter = query.to_filter(&view.scope);
    let runs = view.state.with_store(move |store| store.runs(&filter));
    respond(runs.await?)
}

pub async fn run(view: View, Path(run): Path<RunNo>) -> Result<Response> {
    let document = view.state.with_store(move |store| run_document(store, run));
    respond(document.await?)
}

fn run_document(store: &Store, run: RunNo) -> Result<Run> {
    Ok(Run {
        results: store.results(run)?,
        ..find::run(store, run)?.into_document()
    })
}

pub async fn result(view: View, Path((run, case)): Path<(RunNo, CaseId)>) -> Result<Response> {
    let result = view
        .state
        .with_store(move |store| find::result(store, run, &case));
    respond(result.await?)
}
