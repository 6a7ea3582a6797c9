//! What `run` says at its start and its end.

use anyhow::{Result, bail};
use console::style;
use itertools::Itertools;

use super::run::FailOn;
use crate::text;
use crate::{
    agent::runner::Track,
    analysis::{Column, History, Lineage, compare},
    cli::{Exit, output},
    model::{CaseResult, Run},
    store::Store,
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
        changes(lineage, column, before);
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

/// Against the device's other stack that was last in use.
fn changes(lineage: &Lineage, column: &Column, before: &History) {
    let others =
        lineage.columns.iter().filter(|it| it.no != column.no && before.find(it.no).is_some());
    let Some(previous) = others.max_by_key(|it| it.last_seen) else { return };
    let changes = compare::compare(previous, column);
    let changes = changes.iter().filter(|change| change.shift.is_change()).chunk_by(|it| it.shift);
    let lines = changes.into_iter().map(|(shift, changes)| {
        let cases = changes.map(|change| change.case).collect_vec();
        format!("\n    {shift} ({}): {}", cases.len(), text::some_of(&cases, NAMED))
    });
    let lines = Some(lines.collect::<String>()).filter(|lines| !lines.is_empty());
    let text = format!(
        "  Since {}:{}",
        lineage.label(previous),
        lines.as_deref().unwrap_or(" nothing has changed.")
    );
    output::note(output::printable(&text));
}
