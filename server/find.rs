//! What an address names, for its page and its JSON alike; or the reason for a 404.

use chrono::{DateTime, Utc};
use itertools::Itertools;

use super::{Error, Result};
use crate::{
    analysis::{Column, History, Lineage},
    corpus,
    model::{CaseId, CaseResult, CaseSource, Revision, RunNo, StackNo},
    store::{RunSummary, Store},
};

pub fn stack(history: &History, no: StackNo) -> Result<(&Lineage, &Column)> {
    let found = history
        .find(no)
        .map(|(lineage, column)| (lineage, &**column));
    found.ok_or_else(|| Error::NotFound(format!("Stack {no} has no results in this view.")))
}

pub fn run(store: &Store, no: RunNo) -> Result<RunSummary> {
    store
        .run(no)?
        .ok_or_else(|| Error::NotFound(format!("There is no run {no}.")))
}

pub fn result(store: &Store, run: RunNo, case: &CaseId) -> Result<CaseResult> {
    store
        .result(run, case)?
        .ok_or_else(|| Error::NotFound(format!("Run {run} has no result for {case}.")))
}

/// The revision that ran last, with its source. A built-in case that has never run has one too.
pub fn case(
    store: &Store,
    history: &History,
    id: &CaseId,
) -> Result<(Revision, Option<CaseSource>)> {
    let Some(cell) = history.latest(id) else {
        let builtin = corpus::builtin_source(id)
            .ok_or_else(|| Error::NotFound(format!("There is no case {id}.")))?;
        return Ok((builtin.revision.clone(), Some(builtin)));
    };
    Ok((
        cell.revision.clone(),
        corpus::or_builtin(store.source(id, &cell.revision)?, id, &cell.revision),
    ))
}

pub struct Machine<'a> {
    pub name: String,
    pub heard: DateTime<Utc>,
    /// The most recently run first.
    pub stacks: Vec<(&'a Lineage, &'a Column)>,
}

/// Without those that only the reference results name.
pub fn machines<'a>(store: &Store, history: &'a History) -> Result<Vec<Machine<'a>>> {
    let used = history
        .columns()
        .flat_map(|(lineage, it)| it.machines.iter().map(move |name| (name, (lineage, &**it))));
    let mut stacks = used
        .sorted_by_key(|(_, (_, column))| std::cmp::Reverse(column.last_seen))
        .into_group_map();
    let machines = store.machines()?.into_iter().map(|(name, heard)| Machine {
        stacks: stacks.remove(&name).unwrap_or_default(),
        name,
        heard,
    });
    Ok(machines
        .filter(|it| it.stacks.is_empty() || it.stacks.iter().any(|(_, column)| !column.reference))
        .collect())
}
