//! Stores what dead agents left in their journals.

use anyhow::{Context, Result};

use super::{beside, journal::Journal, lockup, upload};
use crate::{model::Run, store::Store};

/// Returns those runs.
pub fn recover(store: &Store) -> Result<Vec<Run>> {
    let folder = beside::journal(store.path());
    let cannot = || format!("cannot recover the journals in {}", folder.display());
    let mut recovered = Vec::new();
    for journal in Journal::abandoned(&folder).with_context(cannot)? {
        let remains = journal.read().with_context(cannot)?;
        let uploads = remains.uploads;
        for run in lockup::settle(remains).into_iter().filter(|run| !run.results.is_empty()) {
            store.ingest(&run).with_context(cannot)?;
            if uploads {
                upload::spool_for_later(&beside::spool(store.path()), &run)?;
            }
            recovered.push(run);
        }
        journal.remove().with_context(cannot)?;
    }
    Ok(recovered)
}
