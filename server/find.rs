//! Looks up what an address names, for its page and its JSON alike. What is missing is a 404.

use std::{cmp::Reverse, collections::HashMap};

use chrono::{DateTime, Utc};

use super::error::{Error, Result};
use crate::{
    analysis::{Column, History, Lineage, LineageColumn, queries::advice},
    corpus,
    model::{CaseId, CaseResult, CaseSource, Revision, RunNo, StackNo},
    store::{self, MachineContact, RunSummary, Store},
};

/// Returns the present history without the reference results.
pub fn own_history(store: &Store) -> store::Result<History> {
    Ok(store.history()?.without_reference())
}

pub fn stack(history: &History, stack: StackNo) -> Result<LineageColumn<'_>> {
    match history.find_column(stack) {
        Some(found) => Ok(found),
        None => Err(Error::NotFound(format!(
            "Stack {stack} has no results in this view."
        ))),
    }
}

/// Returns the stack that advice starts from: `from`, unless that is of another lineage.
pub fn advice_start(lineage: &Lineage, from: Option<StackNo>) -> &Column {
    match from.and_then(|stack| lineage.column(stack)) {
        Some(column) => column,
        None => advice::starting_point(lineage),
    }
}

pub fn run(store: &Store, run: RunNo) -> Result<RunSummary> {
    let summary = store.run_by_number(run)?;
    summary.ok_or_else(|| Error::NotFound(format!("There is no run {run}.")))
}

pub fn result(store: &Store, run: RunNo, case: &CaseId) -> Result<CaseResult> {
    let result = store.result(run, case)?;
    result.ok_or_else(|| Error::NotFound(format!("Run {run} has no result for {case}.")))
}

pub struct CaseRevision {
    pub revision: Revision,
    /// Results can be imported without the source of their case.
    pub source: Option<CaseSource>,
}

/// Returns the revision of a case that ran last, or the built-in one if the case has never run.
pub fn case(store: &Store, history: &History, case: &CaseId) -> Result<CaseRevision> {
    if let Some(cell) = history.latest_cell(case) {
        let stored_source = store.source(case, &cell.revision)?;
        return Ok(CaseRevision {
            revision: cell.revision.clone(),
            source: corpus::stored_or_builtin_source(stored_source, case, &cell.revision),
        });
    }

    if let Some(source) = corpus::builtin_source(case) {
        return Ok(CaseRevision {
            revision: source.revision.clone(),
            source: Some(source),
        });
    }

    // `diagnose` keeps no result of the application itself.
    match store.diagnoses(Some(case), None, 1)?.pop() {
        Some(diagnosis) => Ok(CaseRevision {
            revision: diagnosis.revision,
            source: None,
        }),
        None => Err(Error::NotFound(format!("There is no case {case}."))),
    }
}

pub struct Machine<'a> {
    pub name: String,
    pub last_contact: DateTime<Utc>,
    /// The stack that this machine ran last comes first.
    pub stacks: Vec<LineageColumn<'a>>,
}

impl Machine<'_> {
    fn has_only_reference_results(&self) -> bool {
        !self.stacks.is_empty() && self.stacks.iter().all(|stack| stack.column.is_reference)
    }
}

/// Returns the machines that have reported, without those that only the reference results name.
pub fn machines<'a>(store: &Store, history: &'a History) -> Result<Vec<Machine<'a>>> {
    let mut stacks_by_machine: HashMap<&str, Vec<_>> = HashMap::new();
    for stack in history.lineage_columns() {
        for runs in &stack.column.machines {
            let stacks = stacks_by_machine.entry(&runs.name).or_default();
            stacks.push((runs.last_run, stack));
        }
    }

    let mut machines = Vec::new();
    for MachineContact { name, last_contact } in store.machines()? {
        let mut stacks = stacks_by_machine.remove(name.as_str()).unwrap_or_default();
        stacks.sort_by_key(|&(last_run, _)| Reverse(last_run));
        machines.push(Machine {
            name,
            last_contact,
            stacks: stacks.into_iter().map(|(_, stack)| stack).collect(),
        });
    }
    machines.retain(|machine| !machine.has_only_reference_results());
    Ok(machines)
}
