//! Stores what dead agents left in their journals, and blames a case if the machine went down.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::{
    folders,
    journal::{CaseStart, Journal, JournalContents},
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
    /// These runs were cut off, and are stored now.
    pub runs: Vec<Run>,
    pub refused_journals: Vec<RefusedJournal>,
    /// The machine went down while several cases were building for a GPU, so none is blamed.
    pub has_unexplained_lockup: bool,
}

/// A journal that contradicts the database. It is kept, under a name that no later run reads.
pub struct RefusedJournal {
    pub path: PathBuf,
    pub reason: String,
}

pub fn recover(store: &Store) -> Result<Recovered> {
    let folder = folders::journal(store.path());
    recover_folder(store, &folder)
        .with_context(|| format!("cannot recover the journals in {}", folder.display()))
}

fn recover_folder(store: &Store, folder: &Path) -> Result<Recovered> {
    let mut recovered = Recovered::default();
    for journal in Journal::lock_abandoned(folder)? {
        recover_journal(store, journal, &mut recovered)?;
    }
    Ok(recovered)
}

fn recover_journal(store: &Store, journal: Journal, recovered: &mut Recovered) -> Result<()> {
    let mut contents = journal.read()?;
    add_results_from_store(store, &mut contents)?;
    blame_running_cases_after_reboot(&mut contents, recovered);

    let mut refusal = None;
    for mut run in contents.runs {
        if run.results.is_empty() {
            continue;
        }
        run.finished = true;
        match store.ingest(&run) {
            Ok(_) => {
                if contents.is_uploading {
                    upload::spool_for_later(&folders::spool(store.path()), &run)?;
                }
                recovered.runs.push(run);
            }
            Err(store::Error::Conflict(reason) | store::Error::Invalid(reason)) => {
                refusal = Some(reason);
            }
            Err(error) => return Err(error.into()),
        }
    }

    match refusal {
        Some(reason) => recovered.refused_journals.push(RefusedJournal {
            path: journal.set_aside()?,
            reason,
        }),
        None => journal.remove()?,
    }
    Ok(())
}

/// A journal can lose its last lines. If the store has a case's result, that case had finished,
/// even though the journal shows it as running.
fn add_results_from_store(store: &Store, contents: &mut JournalContents) -> Result<()> {
    let running_cases = contents.running.keys().cloned().collect_vec();
    for running in running_cases {
        let Some(run) = contents.runs.get(running.run_index) else {
            continue;
        };
        let Some(stored_run) = store.run_by_id(&run.id)? else {
            continue;
        };
        if let Some(result) = store.result(stored_run.no, &running.case)? {
            contents.add_result(running.run_index, result);
        }
    }
    Ok(())
}

/// If the machine has booted since the journal was written, the cases that were running may have
/// taken it down. Otherwise only the agent died, and no case is blamed.
fn blame_running_cases_after_reboot(contents: &mut JournalContents, recovered: &mut Recovered) {
    let Some(earlier_boot) = contents.boot_id.clone() else {
        return;
    };
    let has_rebooted = os::boot_id().is_some_and(|current_boot| current_boot != earlier_boot);
    if !has_rebooted {
        return;
    }

    // A GPU is the likelier cause, so a case on one clears those that ran on other devices.
    let mut suspects = contents.running.values().collect_vec();
    if suspects.iter().any(|start| start.is_on_gpu) {
        suspects.retain(|start| start.is_on_gpu);
    }
    // A case with work on the card clears those that were only building, or waiting for their turn.
    if suspects.iter().any(|start| !start.is_off_card) {
        suspects.retain(|start| !start.is_off_card);
    } else if suspects.len() > 1 {
        recovered.has_unexplained_lockup = true;
        return;
    }

    let mut results = Vec::new();
    for start in &suspects {
        let Some(run) = contents.runs.get(start.run_index) else {
            continue;
        };
        let evidence = LockupEvidence {
            ran_alone: suspects.len() == 1,
            was_retry: start.is_lockup_retry,
            was_edited: start.is_variant,
            kernel_log: logged_gpu_faults(start, run, &earlier_boot),
        };
        results.push((start.run_index, lockup_result(start, evidence)));
    }
    for (run_index, result) in results {
        contents.add_result(run_index, result);
    }
}

/// Returns what the system logged about the card's trouble after the case started.
fn logged_gpu_faults(start: &CaseStart, run: &Run, boot_id: &str) -> Option<String> {
    if !start.is_on_gpu {
        return None;
    }
    let log = kernel_log::run_log_reader(os::earlier_log_command(boot_id, start.started_at));
    let card = kernel_log::Gpu::of(&run.stack, start.pci_address.as_deref());
    kernel_log::gpu_fault_lines(&log, card)
}

fn lockup_result(start: &CaseStart, evidence: LockupEvidence) -> CaseResult {
    let outcome = judging::judge(Facts::MachineWentDown(evidence));
    let lockup = if outcome.status.is_failure() {
        Lockup::Confirmed
    } else {
        Lockup::Suspected
    };

    let source = &start.source;
    CaseResult {
        lockup: Some(lockup),
        ..CaseResult::new(source.case.clone(), source.revision.clone(), outcome)
    }
}
