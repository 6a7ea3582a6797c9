//! Prints the summary at the end of `run`, one device after the other.

use std::{cmp::Ordering, collections::BTreeMap};

use anyhow::{Context, Result};
use console::style;
use itertools::Itertools;

use super::wording::short_list;
use crate::{
    agent::service::{Comparison, DeviceRun, RunRecord, RunReview},
    analysis::Column,
    cli::output,
    corpus::CommandCase,
    model::{Case, Outcome, Status},
    store::Store,
    text,
};

const MAX_QUOTED_LINES_PER_LOG: usize = 5;
const MAX_CASES_PER_REASON: usize = 2;

pub fn print(store: &Store, record: &RunRecord, cases: &[Case]) -> Result<()> {
    let history = store.history()?;
    for run in &record.device_runs {
        let device_name = output::printable(&run.device.to_string());
        let Some(run_id) = &run.run_id else {
            output::note(format_args!("{device_name}: nothing has changed."));
            continue;
        };

        let stored_run = store.run_by_id(run_id)?.context("the run was not stored")?;
        let heading = style(device_name).bold().for_stderr();
        output::note(format_args!("\n{heading}: {}", stored_run.tally));
        if let Some(failure) = &run.startup_failure {
            print_startup_failure(failure);
        }
        print_reasons(run, Status::Blocked);
        print_reasons(run, Status::Skip);

        let Some(review) = RunReview::new(&history, stored_run.stack_no, run) else {
            continue;
        };
        if let Some(comparison) = review.compare_with_previous_stack(&record.history_before) {
            print_comparison(&review, &comparison);
        }
        print_uncompared_failures(&review);
        for update in review.ticket_updates() {
            let line = format!("  {}: {}", update.case, update.text);
            output::note(output::printable(&line));
        }
        for (caveat, failures) in review.failures_by_caveat(store, cases)? {
            output::warning(format_args!("{}: {caveat}", short_list(&failures)));
        }
    }
    Ok(())
}

fn print_startup_failure(failure: &Outcome) {
    output::warning(failure.message.as_deref().unwrap_or_default());
    let first_lines = failure
        .logs()
        .flat_map(|(_, log)| log.lines().take(MAX_QUOTED_LINES_PER_LOG));
    for line in first_lines.unique() {
        output::note(format_args!("  | {}", output::printable(line)));
    }
}

/// Says why cases got this status. Each reason is given once, with the first of its cases.
fn print_reasons(run: &DeviceRun, status: Status) {
    let mut cases_by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for result in run.results.iter().filter(|result| result.status == status) {
        if let Some(reason) = &result.message {
            cases_by_reason
                .entry(reason)
                .or_default()
                .push(&result.case);
        }
    }

    // A failure at startup has been printed already.
    if let Some(failure) = &run.startup_failure
        && let Some(reason) = &failure.message
    {
        cases_by_reason.remove(reason);
    }

    for (reason, mut cases) in cases_by_reason {
        cases.sort();
        let cases = text::list_at_most(&cases, MAX_CASES_PER_REASON);
        let line = output::printable(&format!("{cases}: {reason}"));
        output::note(format_args!("  {} {line}", output::colored_status(status)));
    }
}

fn print_comparison(review: &RunReview, comparison: &Comparison) {
    let previous = comparison.previous;
    let is_rollback = review.column.version_order(previous) == Some(Ordering::Less);
    let versions = review.lineage.versions_label(previous);
    let mut heading = if is_rollback {
        format!("  Going back from the newer {versions}")
    } else {
        format!("  Since {versions}")
    };
    if let Some(conditions) = previous.describe_conditions_to_blame(review.column) {
        heading += &format!(" ({conditions})");
    }
    let heading = output::printable(&heading);

    if comparison.cases_by_change.is_empty() {
        output::note(format_args!("{heading}: nothing has changed."));
        return;
    }
    output::note(format_args!("{heading}:"));
    for (change, cases) in &comparison.cases_by_change {
        let line = format!("    {change} ({}): {}", cases.len(), short_list(cases));
        output::note(output::printable(&line));
    }
}

fn print_uncompared_failures(review: &RunReview) {
    let failures = review.uncompared_failures();
    if !failures.passed_as_other_revision.is_empty() {
        output::warning(format_args!(
            "{}: not compared, since it has passed here only as another revision, \
             with other code, headers or expectations",
            short_list(&failures.passed_as_other_revision)
        ));
    }
    if !failures.passed_under_other_variables.is_empty() {
        output::warning(format_args!(
            "{}: not compared, since it has passed here only under other variables than {}",
            short_list(&failures.passed_under_other_variables),
            describe_variables(review.column)
        ));
    }
}

fn describe_variables(column: &Column) -> String {
    let variables = &column.stack.env;
    if variables.is_empty() {
        return "this run's".into();
    }
    variables
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .join(" ")
}

/// Warns of the files that may change a command's result but not its revision, or the reverse.
pub fn warn_of_command_files(command: &CommandCase, case: &Case) {
    for folder in command.undeclared_folders() {
        output::warning(format_args!(
            "{} names the folder {folder}, which does not count in its revision, so a change in it \
             would be blamed on the driver; declare it with --input or --output",
            case.id()
        ));
    }
    warn_of_written_files(command, case);
}

/// After such a write, the next run has another revision, and so is not compared with this one.
fn warn_of_written_files(command: &CommandCase, case: &Case) {
    let (Some(before), Ok(hashes_now)) = (case.plan.command_line(), command.hash_files()) else {
        return;
    };
    for (path, hash) in hashes_now {
        if before.file_hashes.get(&path) != Some(&hash) {
            output::warning(format_args!(
                "{} has written to {path}, which counts in its revision, so its next run may not be \
                 compared with this one; name what it writes with --output, or in `outputs`",
                case.id()
            ));
        }
    }
}
