//! The life of a run, for every command that runs cases: recover what a dead agent left, schedule,
//! journal, confirm, record and upload.

mod investigation;
mod run;

use std::path::Path;

use super::recording::recovery::{self, Recovered};
use anyhow::Result;
pub use investigation::{CaseForm, Investigation, InvestigationRequest};
pub use run::{DeviceRun, RunListener, RunRecord, RunRequest};

use super::recording::upload::Uploader;
use crate::store::Store;

pub struct Service {
    pub store: Store,
    /// This machine's name in the results.
    pub(super) machine: String,
    /// With one, every result that is stored is uploaded too.
    pub uploader: Option<Uploader>,
    /// What was found in the journals of dead agents, and is stored now.
    pub recovered: Recovered,
}

impl Service {
    /// Recovers first, so that a case which took the machine down is known before anything runs.
    pub fn open(database: &Path, machine: String) -> Result<Self> {
        let store = Store::open(database)?;
        let recovered = recovery::recover(&store)?;
        Ok(Self {
            store,
            machine,
            uploader: None,
            recovered,
        })
    }
}
