//! Reads stored runs back as whole run documents, for exports.

use std::collections::HashSet;

use rusqlite::Connection;

use super::{Error, Result, RunSummary, Store, results, runs, sources};
use crate::model::{CaseId, Revision, Run, RunNo, StackNo};

/// A run's document, with the number that its stack has in this database.
struct LoadedRun {
    stack: StackNo,
    document: Run,
}

impl Store {
    /// Calls `visit` with the stack's number and the document of each selected run, oldest first.
    /// Only one run is in memory at a time.
    ///
    /// If `with_sources` is set, each revision's source is part of the first document that has a
    /// result for it.
    pub fn for_each_run<E: From<Error>>(
        &self,
        with_sources: bool,
        is_selected: impl Fn(&RunSummary) -> bool,
        mut visit: impl FnMut(StackNo, Run) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut attached_sources = HashSet::new();
        for run_no in self.read(run_numbers_by_date)? {
            // Each run is read in a transaction of its own, because the `-wal` file could not be
            // trimmed while a slow visitor held one open.
            let loaded = self.read(|db| match runs::find_by_number(db, run_no)? {
                Some(summary) if is_selected(&summary) => {
                    let mut run = load_run(db, summary)?;
                    if with_sources {
                        attach_new_sources(db, &mut run.document, &mut attached_sources)?;
                    }
                    Ok(Some(run))
                }
                _ => Ok(None),
            })?;

            if let Some(run) = loaded {
                visit(run.stack, run.document)?;
            }
        }
        Ok(())
    }
}

fn run_numbers_by_date(db: &Connection) -> Result<Vec<RunNo>> {
    let mut query = db.prepare("SELECT id FROM runs ORDER BY started, id")?;
    let numbers = query.query_and_then([], |row| Ok(row.get("id")?))?;
    numbers.collect()
}

fn load_run(db: &Connection, summary: RunSummary) -> Result<LoadedRun> {
    Ok(LoadedRun {
        stack: summary.stack_no,
        document: Run {
            results: results::load_for_run(db, summary.no)?,
            excluded: summary.excluded.clone(),
            ..summary.into_document()
        },
    })
}

/// Adds the source of each of the run's revisions that is not yet in `attached`.
fn attach_new_sources(
    db: &Connection,
    run: &mut Run,
    attached: &mut HashSet<(CaseId, Revision)>,
) -> Result<()> {
    for result in &run.results {
        let is_new = attached.insert((result.case.clone(), result.revision.clone()));
        if is_new && let Some(source) = sources::load(db, &result.case, &result.revision)? {
            run.cases.push(source);
        }
    }
    Ok(())
}
