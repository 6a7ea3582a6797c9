//! What `run` says at its start and its end.

use std::cmp::Ordering;

use anyhow::Result;
use console::style;
use itertools::Itertools;

use crate::{
    agent::{
        recording::recovery::Recovered,
        service::{DeviceRun, RunRecord},
    },
    analysis::{
        Cell, Column, History, Lineage,
        queries::{
            blame_caveats::BlameCaveat,
            compare::{self, ChangeKind},
        },
    },
    cli::output,
    corpus,
    model::{Case, CaseResult, Status},
    store::Store,
    text,
};

/// How many cases of one kind of change are named.
const NAMED: usize = 12;

pub fn recovered(recovered: &Recovered) {
    for journal in &recovered.refused {
        let (path, why) = (journal.path.display(), &journal.why);
        output::warning(format_args!(
            "the database refuses a journal, which is kept as {path}: {why}"
        ));
    }
    for run in &recovered.runs {
        let results = text::count(run.results.len(), "result");
        output::note(format_args!(
            "Recovered {results} of a run that was cut off."
        ));
        for CaseResult { case, outcome, .. } in run.results.iter().filter(|it| it.lockup.is_some())
        {
            let (device, message) = (
                &run.stack.device_name,
                outcome.message.as_deref().unwrap_or_default(),
            );
            output::warning(format_args!("{case} on {device}: {message}"));
        }
    }
}

pub fn print(store: &Store, record: &RunRecord, cases: &[Case]) -> Result<()> {
    let history = store.history()?;
    for run in &record.devices {
        let name = output::printable(&run.device.to_string());
        let Some(id) = &run.id else {
            output::note(format_args!("{name}: nothing has changed."));
            continue;
        };
        let stored = store.run_named(id.as_str())?;
        output::note(format_args!(
            "\n{}: {}",
            style(name).bold().for_stderr(),
            stored.tally
        ));
        if let Some(broken) = &run.broken {
            output::warning(broken.message.as_deref().unwrap_or_default());
            let said = broken
                .logs()
                .flat_map(|(_, log)| log.lines().take(5))
                .unique();
            said.for_each(|line| output::note(format_args!("  | {}", output::printable(line))));
        }
        reasons(run, Status::Blocked);
        reasons(run, Status::Skip);
        let Some((lineage, column)) = history.find(stored.stack_no) else {
            continue;
        };
        let ran = run
            .verdicts
            .iter()
            .filter_map(|it| column.cell_of(&it.case, &it.revision));
        let ran = ran.sorted_by_key(|cell| &cell.case).collect_vec();
        changes(lineage, column, &ran, &record.before);
        not_compared(&history, lineage, column, &ran);
        tickets(&history, lineage, column, &ran);
        doubts(store, &history, &ran, cases)?;
    }
    Ok(())
}

/// Why cases got this status, with each reason once.
fn reasons(run: &DeviceRun, status: Status) {
    let already_told = run
        .broken
        .as_ref()
        .and_then(|broken| broken.message.as_ref());
    let verdicts = run
        .verdicts
        .iter()
        .filter(|verdict| verdict.status == status);
    let reasons = verdicts.filter_map(|verdict| Some((verdict.message.as_ref()?, &verdict.case)));
    let reasons = reasons.filter(|(reason, _)| Some(*reason) != already_told);
    for (reason, mut cases) in reasons.into_group_map().into_iter().sorted() {
        cases.sort();
        let text = output::printable(&format!("{}: {reason}", text::some_of(&cases, 2)));
        output::note(format_args!("  {} {text}", output::status(status)));
    }
}

/// Of the cases that ran, against the device's other stack that was last in use.
fn changes(lineage: &Lineage, column: &Column, ran: &[&Cell], before: &History) {
    let others = lineage
        .columns
        .iter()
        .filter(|it| it.no != column.no && before.find(it.no).is_some());
    let Some(previous) = others.max_by_key(|it| it.last_seen) else {
        return;
    };
    if !ran
        .iter()
        .any(|cell| previous.cell_of(&cell.case, &cell.revision).is_some())
    {
        return;
    }
    let mut changes = compare::compare(previous, column);
    changes.retain(|change| {
        (change.shift.is_change() || change.shift == ChangeKind::Flaky)
            && ran.iter().any(|cell| cell.case == *change.case)
    });
    let lines = changes.chunk_by(|a, b| a.shift == b.shift).map(|changes| {
        let cases = changes.iter().map(|change| change.case).collect_vec();
        format!(
            "\n    {} ({}): {}",
            changes[0].shift,
            cases.len(),
            text::some_of(&cases, NAMED)
        )
    });
    let lines = if changes.is_empty() {
        " nothing has changed.".into()
    } else {
        lines.collect::<String>()
    };
    let is_older = column.order(previous).is_some_and(Ordering::is_lt);
    let heading = if is_older {
        "Going back from the newer"
    } else {
        "Since"
    };
    let conditions = previous.conditions_in_words(column);
    let conditions = conditions
        .map(|words| format!(" ({words})"))
        .unwrap_or_default();
    let label = lineage.versions_label(previous);
    output::note(output::printable(&format!(
        "  {heading} {label}{conditions}:{lines}"
    )));
}

/// Failures that would read as regressions, were it not for an edit or for this run's variables.
fn not_compared(history: &History, lineage: &Lineage, column: &Column, ran: &[&Cell]) {
    let has_passed = |lineage: &Lineage, cell: &Cell, under_same_revision: bool| {
        let mut cells = lineage
            .columns
            .iter()
            .flat_map(|column| column.revisions(&cell.case));
        cells.any(|it| it.passes > 0 && (it.revision == cell.revision) == under_same_revision)
    };
    let key = &lineage.key;
    let siblings = history.lineages.iter().filter(|other| {
        !other.key.reference && other.key.device == key.device && other.key.env != key.env
    });
    let (mut edited, mut under_other_variables) = (Vec::new(), Vec::new());
    for cell in ran.iter().filter(|cell| cell.latest.status.is_failure()) {
        if has_passed(lineage, cell, true) {
            continue;
        }
        if has_passed(lineage, cell, false) {
            edited.push(&cell.case);
        } else if siblings
            .clone()
            .any(|sibling| has_passed(sibling, cell, true))
        {
            under_other_variables.push(&cell.case);
        }
    }
    let notes = [
        (
            edited,
            "only as another revision, with other code, headers or expectations".to_owned(),
        ),
        (
            under_other_variables,
            format!("only under other variables than {}", variables(column)),
        ),
    ];
    for (cases, how) in notes.iter().filter(|(cases, _)| !cases.is_empty()) {
        let cases = text::some_of(cases, NAMED);
        output::warning(format_args!(
            "{cases}: not compared, since it has passed here {how}"
        ));
    }
}

fn variables(column: &Column) -> String {
    let set = column
        .stack
        .env
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .join(" ");
    if set.is_empty() {
        "this run's".into()
    } else {
        set
    }
}

/// What this stack makes of the faults that people are waiting on.
fn tickets(history: &History, lineage: &Lineage, column: &Column, ran: &[&Cell]) {
    for Cell { case, revision, .. } in ran {
        let fault = lineage.fixed_at(case, revision, column.no);
        let fault = fault.or(lineage
            .fault_at(case, revision, column.no)
            .filter(|it| it.is_open()));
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
            let doubt = BlameCaveat::of(history, case, &result.outcome, corpus::is_builtin(case));
            doubted.extend(doubt.map(|doubt| (doubt, &cell.case)));
        }
    }
    for (doubt, cases) in doubted.into_iter().into_group_map().into_iter().sorted() {
        output::warning(format_args!("{}: {doubt}", text::some_of(&cases, NAMED)));
    }
    Ok(())
}
