//! `/cases/{id}`: why a case exists, its source, and where it fails.

use std::cmp::Reverse;

use axum::extract::Path;

use super::{
    highlight::{Piece, highlight},
    prelude::*,
};
use crate::{
    analysis::Cell,
    model::{CaseId, CaseSource, Revision, Workaround},
    store::ResultRow,
};

/// Of a longer source only the start is shown.
const SOURCE: usize = 128 * 1024;
const RUNS: usize = 15;

#[derive(Template)]
#[template(path = "case.html")]
struct Page<'a> {
    frame: &'a Frame,
    history: &'a History,
    id: &'a CaseId,
    revision: Revision,
    source: Option<CaseSource>,
    lines: Vec<Vec<Piece>>,
    /// The lineages that have run it, each with those of its versions.
    lanes: Vec<(&'a Lineage, Vec<(&'a Column, &'a Cell)>)>,
    faults: Vec<FaultGroup<'a>>,
    workarounds: Vec<(&'a Column, Vec<Workaround>)>,
    runs: Vec<(&'a Column, ResultRow)>,
}

pub async fn page(view: View, Path(id): Path<CaseId>) -> Result<Html<String>> {
    render(view, move |store, history, frame| {
        let (revision, source) = find::case(store, history, &id)?;
        let text = source
            .as_ref()
            .map(|it| crate::opencl_c::source::plain(&it.text[..it.text.len().min(SOURCE)]));
        let lanes = history.lineages.iter().map(|lineage| {
            (
                &**lineage,
                lineage
                    .columns
                    .iter()
                    .filter_map(|it| Some((&**it, lineage.cell(it, &id)?)))
                    .collect_vec(),
            )
        });
        let lanes = lanes.filter(|(_, cells)| !cells.is_empty()).collect_vec();
        let mut found = store.workarounds(&id, &revision)?;
        let workarounds = history
            .columns()
            .filter_map(|(_, it)| Some((&**it, found.remove(&it.no)?)))
            .collect();
        let mut runs = Vec::new();
        for (column, _) in lanes
            .iter()
            .flat_map(|lane| &lane.1)
            .k_largest_by_key(RUNS, |it| it.1.latest)
        {
            let seen = store.sightings(&id, column.no, column.last_seen, RUNS as u32)?;
            runs.extend(seen.into_iter().map(|it| (*column, it)));
        }
        let page = Page {
            frame,
            history,
            id: &id,
            revision,
            source,
            lines: text
                .map(|text| highlight(&String::from_utf8_lossy(&text)))
                .unwrap_or_default(),
            lanes,
            faults: fault_groups::group(history.faults_of(&id)),
            workarounds,
            runs: runs
                .into_iter()
                .k_smallest_by_key(RUNS, |it| Reverse(it.1.started))
                .collect(),
        };
        Ok(page.render()?)
    })
    .await
}

impl Page<'_> {
    fn timed(&self) -> impl Iterator<Item = &(&Column, &Cell)> {
        self.lanes
            .iter()
            .flat_map(|lane| &lane.1)
            .filter(|(_, cell)| cell.build.count + cell.kernel.count > 0)
    }
}
