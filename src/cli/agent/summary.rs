//! What `run` says at its start and its end.

use std::cmp::Ordering;

use anyhow::{Result, bail};
use console::style;
use itertools::Itertools;

use super::run::FailOn;
use crate::{
    agent::runner::Track,
    analysis::{
        Cell, Column, History, Lineage,
        compare::{self, Shift},
        doubt::Doubt,
    },
    cli::{Exit, output},
    corpus,
    model::{Case, CaseResult, Run},
    store::Store,
    text,
};

/// How many cases of one kind of change are named.
const NAMED: usize = 12;

pub fn recovered(runs: &[Run]) {
    for run in runs {
        let results = text::count(run.results.len(), "result");
        output::note(format_args!("Recovered {results} of a run that was cut off."));
        for CaseResult { case, outcome, .. } in run.results.iter().filter(|it| it.lockup.is_some())
        {
            let (device, message) =
                (&run.stack.device_name, outcome.message.as_deref().unwrap_or_default());
            output::warning(format_args!("{case} on {device}: {message}"));
        }
    }
}

pub fn print(
    store: &Store,
    before: &History,
    tracks: &[Track],
    runs: &[Run],
    cases: &[Case],
    fail_on: Option<FailOn>,
) -> Result<Exit> {
    let history = store.history()?;
    let mut found = 0;
    for (track, run) in tracks.iter().zip(runs) {
        let stored = store.run_named(run.id.as_str())?;
        let name = output::printable(&track.device.to_string());
        output::note(format_args!("\n{}: {}", style(name).bold().for_stderr(), stored.tally));
        if let Some(broken) = track.health.broken() {
            output::warning(broken.message.as_deref().unwrap_or_default());
            let said = broken.logs().flat_map(|(_, log)| log.lines().take(5)).unique();
            said.for_each(|line| output::note(format_args!("  | {}", output::printable(line))));
        }
        let Some((lineage, column)) = history.find(stored.stack_no) else { continue };
        let ran = column.cells().iter().filter(|cell| cell.latest.run == stored.no).collect_vec();
        changes(lineage, column, &ran, before);
        tickets(&history, lineage, column, &ran);
        doubts(store, &history, &ran, cases)?;
        let failed = column
            .cells()
            .iter()
            .filter(|it| it.last_failure.is_some_and(|it| it.run == stored.no));
        let faults = failed.map(|cell| lineage.fault_at(&cell.case, &cell.revision, column.no));
        let unknown = faults
            .filter(|fault| !fault.and_then(|it| history.mark(it)).is_some_and(|it| it.known));
        found += match fail_on {
            Some(FailOn::Regression) => {
                unknown.flatten().filter(|fault| fault.is_regression()).count()
            }
            Some(FailOn::Failure) => unknown.count(),
            None => 0,
        };
    }
    if found > 0 {
        let noun = if fail_on == Some(FailOn::Regression) { "regression" } else { "failure" };
        output::note(format_args!("\n{} not marked as known.", text::count(found, noun)));
        return Ok(Exit::Found);
    }
    if fail_on.is_some() && tracks.iter().any(|track| track.health.broken().is_some()) {
        bail!("a driver could not run the cases, so --fail-on has nothing to go by");
    }
    Ok(Exit::Done)
}

/// Of the cases that ran, against the device's other stack that was last in use.
fn changes(lineage: &Lineage, column: &Column, ran: &[&Cell], before: &History) {
    let others =
        lineage.columns.iter().filter(|it| it.no != column.no && before.find(it.no).is_some());
    let Some(previous) = others.max_by_key(|it| it.last_seen) else { return };
    if !ran.iter().any(|cell| previous.cell_of(&cell.case, &cell.revision).is_some()) {
        return;
    }
    let mut changes = compare::compare(previous, column);
    changes.retain(|change| {
        (change.shift.is_change() || change.shift == Shift::Flaky)
            && ran.iter().any(|cell| cell.case == *change.case)
    });
    let lines = changes.chunk_by(|a, b| a.shift == b.shift).map(|changes| {
        let cases = changes.iter().map(|change| change.case).collect_vec();
        format!("\n    {} ({}): {}", changes[0].shift, cases.len(), text::some_of(&cases, NAMED))
    });
    let lines =
        if changes.is_empty() { " nothing has changed.".into() } else { lines.collect::<String>() };
    let is_older = column.order(previous).is_some_and(Ordering::is_lt);
    let heading = if is_older { "Going back from the newer" } else { "Since" };
    output::note(output::printable(&format!("  {heading} {}:{lines}", lineage.label(previous))));
}

/// What this stack makes of the faults that people are waiting on.
fn tickets(history: &History, lineage: &Lineage, column: &Column, ran: &[&Cell]) {
    for Cell { case, revision, .. } in ran {
        let fault = lineage.fixed_at(case, revision, column.no);
        let fault = fault.or(lineage.fault_at(case, revision, column.no).filter(|it| it.is_open()));
        if let Some(news) = fault.and_then(|fault| history.mark(fault)?.news(lineage, fault)) {
            output::note(output::printable(&format!("  {case}: {news}")));
        }
    }
}

fn doubts(store: &Store, history: &History, ran: &[&Cell], cases: &[Case]) -> Result<()> {
    let mut doubted = Vec::new();
    for cell in ran.iter().filter(|cell| cell.latest.status.is_failure()) {
        let case = cases.iter().find(|case| *case.id() == cell.case);
        if let Some((case, result)) = case.zip(store.result(cell.latest.run, &cell.case)?) {
            let doubt = Doubt::of(history, case, &result.outcome, corpus::is_builtin(case));
            doubted.extend(doubt.map(|doubt| (doubt, &cell.case)));
        }
    }
    for (doubt, cases) in doubted.into_iter().into_group_map().into_iter().sorted() {
        output::warning(format_args!("{}: {doubt}", text::some_of(&cases, NAMED)));
    }
    Ok(())
}
