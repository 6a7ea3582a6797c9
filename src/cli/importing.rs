//! Moves runs from files into the store, for `import` and `reference`, and tells what was new.

use std::{collections::HashSet, path::PathBuf, sync::mpsc, thread};

use anyhow::{Result, anyhow};
use chrono::Utc;

use super::output;
use crate::{
    import::{self, ImportOverrides},
    model::{CaseResult, Run},
    store::{IngestSummary, RunSummary, Store},
    text,
};

/// The reader stays at most this many runs ahead of the store, which bounds memory.
const MAX_QUEUED_RUNS: usize = 2;

/// Stores all runs of the files, or none. One thread reads while this one stores.
pub fn import_files(
    store: &Store,
    paths: &[PathBuf],
    overrides: &ImportOverrides,
) -> Result<IngestSummary> {
    let (sender, runs) = mpsc::sync_channel(MAX_QUEUED_RUNS);
    let read_files = move || {
        let read = import::for_each_run(paths, overrides, |mut run| {
            reconcile_with_earlier_import(&mut run, store)?;
            warn_of_a_broken_set_up(&run);
            import::caveat(&run).iter().for_each(output::warning);
            sender.send(Ok(run)).map_err(|_| anyhow!("stopped"))
        });
        if let Err(error) = read {
            // If the store no longer listens, it has an error of its own to report.
            sender.send(Err(error)).ok();
        }
    };

    let stored = thread::scope(|scope| {
        scope.spawn(read_files);
        store.ingest_all(runs)
    });
    stored.map_err(|error| anyhow!("{error:#}; nothing was imported"))
}

/// Fits another tool's results to what an earlier import has made of the same file.
fn reconcile_with_earlier_import(run: &mut Run, store: &Store) -> Result<()> {
    let is_undated = run.started == import::UNDATED;
    let is_from_another_tool = import::is_from_other_tool(run);
    if !is_undated && !is_from_another_tool {
        return Ok(());
    }

    let earlier = store.run_by_id(&run.id)?;
    if is_undated {
        run.started = match &earlier {
            Some(earlier) => earlier.started,
            None => Utc::now(),
        };
    }
    if is_from_another_tool && let Some(earlier) = &earlier {
        drop_stored_results(run, earlier, store)?;
    }
    Ok(())
}

/// An earlier release may have read another status from the file, and that would stop the import.
fn drop_stored_results(run: &mut Run, earlier: &RunSummary, store: &Store) -> Result<()> {
    let stored_results = store.results(earlier.no)?.into_iter();
    let stored_cases: HashSet<_> = stored_results.map(|result| result.case).collect();
    run.results
        .retain(|result| !stored_cases.contains(&result.case));
    Ok(())
}

fn warn_of_a_broken_set_up(run: &Run) {
    let blames_the_set_up = |result: &&CaseResult| {
        result.outcome.message.as_deref() == Some(import::BROKEN_SET_UP_MESSAGE)
    };
    if let Some(first) = run.results.iter().find(blames_the_set_up) {
        output::warning(format_args!(
            "no test passed in the run of {}, so its failures are `blocked`. If the set-up was \
             sound, import the tool's file with --trust-failures",
            first.case
        ));
    }
}

pub fn print_summary(summary: &IngestSummary) {
    let mut additions = vec![
        text::count(summary.new_runs, "new run"),
        text::count(summary.new_results, "new result"),
    ];
    if summary.new_marks > 0 {
        additions.push(text::count(summary.new_marks, "new mark"));
    }
    if summary.new_device_rules > 0 {
        additions.push(text::count(summary.new_device_rules, "new device rule"));
    }

    let documents = text::count(summary.documents, "document");
    output::note(format_args!("Read {documents}: {}.", additions.join(", ")));
    summary.warning().iter().for_each(output::warning);
}
