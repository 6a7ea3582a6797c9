//! Defines the lines of a journal, and what they add up to.
//!
//! A later release may have to read them, so the names in the file must not change.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::model::{CaseId, CaseResult, CaseSource, Run};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// This is always the first line.
    Opened {
        #[serde(rename = "boot")]
        boot_id: Option<String>,
        #[serde(rename = "uploads")]
        is_uploading: bool,
    },
    /// A run begins, with no results yet. A run's index is its position among these lines.
    Run(Box<Run>),
    Starting(Box<CaseStart>),
    /// From now on, only this case has work on its GPU, which other workers share.
    TurnBegins(RunningCase),
    TurnEnds(RunningCase),
    /// The case has stopped running, and has no result yet.
    Paused(RunningCase),
    Finished {
        #[serde(rename = "run")]
        run_index: usize,
        result: Box<CaseResult>,
        /// Only a test of a command has its source here. That of a case is in its `Starting` line.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        source: Option<Box<CaseSource>>,
    },
}

/// Identifies a case in one of the journal's runs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RunningCase {
    #[serde(rename = "run")]
    pub run_index: usize,
    pub case: CaseId,
}

/// All that recovery needs to know about a case if the machine goes down while it runs.
#[derive(Serialize, Deserialize)]
pub struct CaseStart {
    #[serde(rename = "run")]
    pub run_index: usize,
    pub source: CaseSource,
    #[serde(rename = "at")]
    pub started_at: DateTime<Utc>,
    #[serde(rename = "on_gpu")]
    pub is_on_gpu: bool,
    #[serde(default)]
    pub pci_address: Option<String>,
    /// The user has asked for this case again, after it was blamed for a lock-up.
    #[serde(rename = "retry")]
    pub is_lockup_retry: bool,
    /// What runs is not the case as it is written, but an edit of it.
    #[serde(rename = "variant", default)]
    pub is_variant: bool,
    /// The case takes turns on its GPU, and does not have its turn now.
    #[serde(rename = "off_card", default)]
    pub is_off_card: bool,
}

/// The state of an agent's runs after the last line of its journal.
#[derive(Default)]
pub struct JournalContents {
    /// This identifies the boot of the machine in which the journal was written.
    pub boot_id: Option<String>,
    /// The agent was sending its results to a server.
    pub is_uploading: bool,
    pub runs: Vec<Run>,
    pub running: BTreeMap<RunningCase, CaseStart>,
}

impl JournalContents {
    pub(super) fn apply(&mut self, entry: Entry) {
        match entry {
            Entry::Opened {
                boot_id,
                is_uploading,
            } => {
                self.boot_id = boot_id;
                self.is_uploading = is_uploading;
            }
            Entry::Run(run) => self.runs.push(*run),
            Entry::Starting(start) => {
                let running = RunningCase {
                    run_index: start.run_index,
                    case: start.source.case.clone(),
                };
                self.running.insert(running, *start);
            }
            Entry::TurnBegins(running) => self.set_off_card(&running, false),
            Entry::TurnEnds(running) => self.set_off_card(&running, true),
            Entry::Paused(running) => {
                self.running.remove(&running);
            }
            Entry::Finished {
                run_index,
                result,
                source,
            } => {
                if let (Some(source), Some(run)) = (source, self.runs.get_mut(run_index)) {
                    run.cases.push(*source);
                }
                self.add_result(run_index, *result);
            }
        }
    }

    fn set_off_card(&mut self, running: &RunningCase, is_off_card: bool) {
        if let Some(start) = self.running.get_mut(running) {
            start.is_off_card = is_off_card;
        }
    }

    /// Adds a result to a run. Its case then no longer counts as running.
    pub fn add_result(&mut self, run_index: usize, result: CaseResult) {
        let start = self.running.remove(&RunningCase {
            run_index,
            case: result.case.clone(),
        });

        let Some(run) = self.runs.get_mut(run_index) else {
            return;
        };
        if let Some(start) = start {
            run.cases.push(start.source);
        }
        run.results.push(result);
    }
}
