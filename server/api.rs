//! The reading half of `/api/v1`. `docs/api.md` describes it.

use axum::{
    Json,
    extract::Path,
    response::{IntoResponse, Response},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Error, Result, find,
    params::{CaseFilter, Query, RunListQuery, StackPair},
    view::View,
};
use crate::{
    analysis::{
        Cell, ComparisonEntry, FaultEntry, SlowdownEntry, StackEntry, StackStep, Standing,
        queries::{
            advice, compare,
            fault_filter::FaultFilter,
            matrix::{Matrix, MatrixFilter},
        },
    },
    model::{CaseId, Revision, Run, RunNo, StackNo, Status},
};

/// Serialises at once, so that the value may borrow from the history.
fn json(value: impl Serialize) -> Result<Response> {
    Ok(Json(value).into_response())
}

pub async fn regressions(view: View, Query(choice): Query<FaultFilter>) -> Result<Response> {
    view.with(move |_, history| {
        json(
            choice
                .faults(history)
                .map(|(lineage, fault)| FaultEntry::new(history, lineage, fault))
                .collect_vec(),
        )
    })
    .await
}

pub async fn stacks(view: View) -> Result<Response> {
    view.with(|_, history| {
        json(
            history
                .columns()
                .map(|(lineage, it)| StackEntry::new(lineage, it))
                .collect_vec(),
        )
    })
    .await
}

#[derive(Serialize)]
struct CellEntry<'a> {
    status: Status,
    standing: Standing,
    revision: &'a Revision,
    run: RunNo,
    passes: u32,
    failures: u32,
}

fn cell(cell: &Cell) -> CellEntry<'_> {
    let Cell {
        revision,
        passes,
        failures,
        ..
    } = cell;
    let (shown, standing) = (cell.shown(), cell.standing());
    CellEntry {
        status: shown.status,
        standing,
        revision,
        run: shown.run,
        passes: *passes,
        failures: *failures,
    }
}

pub async fn matrix(view: View, Query(filter): Query<MatrixFilter>) -> Result<Response> {
    #[derive(Serialize)]
    struct Row<'a> {
        case: &'a CaseId,
        cells: Vec<Option<CellEntry<'a>>>,
    }
    #[derive(Serialize)]
    struct Whole<'a> {
        stacks: Vec<StackEntry<'a>>,
        rows: Vec<Row<'a>>,
    }
    view.with(move |_, history| {
        let matrix = Matrix::new(history, &filter);
        let rows = matrix.rows.iter().map(|row| Row {
            case: row.case,
            cells: row
                .spots
                .iter()
                .map(|it| it.map(|it| cell(it.cell)))
                .collect(),
        });
        json(Whole {
            stacks: matrix
                .columns()
                .map(|(lineage, it)| StackEntry::new(lineage, it))
                .collect(),
            rows: rows.collect(),
        })
    })
    .await
}

pub async fn cases(view: View) -> Result<Response> {
    view.with(|_, history| {
        let cases = history
            .cases()
            .into_iter()
            .map(|case| json!({ "case": case, "title": history.title(case) }));
        json(cases.collect_vec())
    })
    .await
}

pub async fn case(view: View, Path(id): Path<CaseId>) -> Result<Response> {
    view.with(move |store, history| {
        let (revision, source) = find::case(store, history, &id)?;
        let cells = history.columns().filter_map(|(lineage, column)| {
            let own = lineage.cell(column, &id)?;
            let mut entry = json!(cell(own));
            entry["stack"] = json!(column.no);
            (entry["build_seconds"], entry["kernel_seconds"]) = (json!(own.build.typical()), json!(own.kernel.typical()));
            Some(entry)
        });
        let faults = history.faults_of(&id).map(|(lineage, fault)| FaultEntry::new(history, lineage, fault)).collect_vec();
        let workarounds = store.workarounds(&id, &revision)?;
        json(json!({ "case": id, "revision": revision, "source": source, "cells": cells.collect_vec(), "faults": faults, "workarounds": workarounds }))
    })
    .await
}

pub async fn compare(
    view: View,
    Query(pair): Query<StackPair>,
    Query(interest): Query<CaseFilter>,
) -> Result<Response> {
    let (from, to) = pair
        .from
        .zip(pair.to)
        .ok_or_else(|| Error::BadRequest("Name two stacks, with `from` and `to`.".into()))?;
    view.with(move |_, history| {
        let (cares, from, to) = (
            interest.test(history)?,
            find::stack(history, from)?.1,
            find::stack(history, to)?.1,
        );
        let changes = compare::compare(from, to)
            .into_iter()
            .filter(|change| cares(change.case));
        let entries = changes.map(|it| ComparisonEntry::new(history, StackStep { from, to }, &it));
        json(entries.collect_vec())
    })
    .await
}

#[derive(Deserialize)]
pub struct Device {
    device: StackNo,
}

pub async fn advice(
    view: View,
    Query(Device { device }): Query<Device>,
    Query(interest): Query<CaseFilter>,
) -> Result<Response> {
    view.with(move |_, history| {
        json(advice::advise(
            find::stack(history, device)?.0,
            interest.test(history)?,
        ))
    })
    .await
}

pub async fn slowdowns(view: View) -> Result<Response> {
    view.with(|_, history| {
        json(
            history
                .slowdowns()
                .map(|(lineage, it)| SlowdownEntry::new(lineage, it))
                .collect_vec(),
        )
    })
    .await
}

pub async fn machines(view: View) -> Result<Response> {
    view.with(|store, history| {
        let machines = find::machines(store, history)?.into_iter().map(|machine| {
            let stacks = machine
                .stacks
                .iter()
                .map(|(_, column)| column.no)
                .collect_vec();
            json!({ "machine": machine.name, "heard": machine.heard, "stacks": stacks })
        });
        json(machines.collect_vec())
    })
    .await
}

pub async fn generation(view: View) -> Result<Response> {
    json(view.state.query(|store| store.generation()).await?)
}

pub async fn runs(view: View, Query(listing): Query<RunListQuery>) -> Result<Response> {
    let filter = listing.filter(&view.scope);
    json(view.state.query(move |store| store.runs(&filter)).await?)
}

pub async fn run(view: View, Path(no): Path<RunNo>) -> Result<Response> {
    let document = view.state.query(move |store| {
        Ok::<_, Error>(Run {
            results: store.results(no)?,
            ..find::run(store, no)?.into_document()
        })
    });
    json(document.await?)
}

pub async fn result(view: View, Path((no, case)): Path<(RunNo, CaseId)>) -> Result<Response> {
    json(
        view.state
            .query(move |store| find::result(store, no, &case))
            .await?,
    )
}
