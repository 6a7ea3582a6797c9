//! Stores what dead agents left in their journals.

use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::{
    folders,
    journal::{Journal, JournalContents, Starting},
    upload,
};
use crate::{
    agent::{
        judging::{self, Facts, LockupEvidence},
        system::{kernel_log, os},
    },
    model::{CaseResult, Lockup, Run},
    store::{self, Store},
};

#[derive(Default)]
pub struct Recovered {
    pub runs: Vec<Run>,
    pub refused: Vec<RefusedJournal>,
}

/// A journal that contradicts the database. It is kept, under a name that no later run reads.
pub struct RefusedJournal {
    pub path: PathBuf,
    pub why: String,
}

pub fn recover(store: &Store) -> Result<Recovered> {
    let folder = folders::journal(store.path());
    let cannot = || format!("cannot recover the journals in {}", folder.display());
    let mut recovered = Recovered::default();
    for journal in Journal::abandoned(&folder).with_context(cannot)? {
        recover_one(store, journal, &mut recovered).with_context(cannot)?;
    }
    Ok(recovered)
}

fn recover_one(store: &Store, journal: Journal, recovered: &mut Recovered) -> Result<()> {
    let mut remains = journal.read()?;
    take_stored_results(store, &mut remains)?;
    blame_what_ran(&mut remains);
    let mut refusal = None;
    for run in remains
        .runs
        .into_iter()
        .filter(|run| !run.results.is_empty())
    {
        let run = Run {
            finished: true,
            ..run
        };
        match store.ingest(&run) {
            Ok(_) => {}
            Err(store::Error::Conflict(why) | store::Error::Invalid(why)) => {
                refusal = Some(why);
                continue;
            }
            Err(error) => return Err(error.into()),
        }
        if remains.uploads {
            upload::spool_for_later(&folders::spool(store.path()), &run)?;
        }
        recovered.runs.push(run);
    }
    match refusal {
        Some(why) => recovered.refused.push(RefusedJournal {
            path: journal.set_aside()?,
            why,
        }),
        None => journal.remove()?,
    }
    Ok(())
}

/// A case whose result the store has was no longer running, though the journal has lost its end.
fn take_stored_results(store: &Store, remains: &mut JournalContents) -> Result<()> {
    for (number, case) in remains.running.keys().cloned().collect_vec() {
        let Some(run) = remains.runs.get(number) else {
            continue;
        };
        let Some(stored_run) = store.run_with_id(&run.id)? else {
            continue;
        };
        if let Some(result) = store.result(stored_run.no, &case)? {
            remains.finish(number, result);
        }
    }
    Ok(())
}

/// If the machine has booted since, what was running is suspected. A GPU is the likelier cause.
fn blame_what_ran(remains: &mut JournalContents) {
    let Some(boot) = remains.boot.clone() else {
        return;
    };
    if os::boot_id().is_none_or(|now| now == boot) {
        return;
    }
    let any_on_gpu = remains.running.values().any(|start| start.on_gpu);
    let suspects = remains
        .running
        .values()
        .filter(|start| start.on_gpu == any_on_gpu);
    let suspects = suspects.collect_vec();
    let results = suspects.iter().filter_map(|start| {
        let run = remains.runs.get(start.run)?;
        Some((start.run, blame(start, run, &boot, suspects.len() == 1)))
    });
    for (number, result) in results.collect_vec() {
        remains.finish(number, result);
    }
}

fn blame(start: &Starting, run: &Run, boot: &str, ran_alone: bool) -> CaseResult {
    let card = kernel_log::Card::of(&run.stack, start.pci_address.as_deref());
    let log = start
        .on_gpu
        .then(|| kernel_log::output_of(os::earlier_log(boot, start.at)));
    let outcome = judging::verdict(Facts::MachineWentDown(LockupEvidence {
        ran_alone,
        was_retry: start.retry,
        was_variant: start.variant,
        kernel_log: log.and_then(|log| kernel_log::faults(&log, card)),
    }));
    let lockup = if outcome.status.is_failure() {
        Lockup::Confirmed
    } else {
        Lockup::Suspected
    };
    let result = CaseResult::new(
        start.source.case.clone(),
        start.source.revision.clone(),
        outcome,
    );
    CaseResult {
        lockup: Some(lockup),
        ..result
    }
}
