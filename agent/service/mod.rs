//! Gives every command that runs cases one way into the agent.
//!
//! Opening the [`Service`] recovers what a dead agent left. It then offers a recorded run and an
//! investigation. `review` and `gate` say what the results of a run mean.

mod events;
mod gate;
mod review;
mod run;

use std::path::Path;

use anyhow::Result;
pub use events::RunListener;
pub use gate::GateReport;
pub use review::{Comparison, RunReview};
pub use run::{DeviceRun, RunRecord, RunRequest};

use super::{
    investigating::{Investigation, InvestigationRequest},
    recording::{
        recorder::Destination,
        recovery::{self, Recovered},
        upload::Uploader,
    },
};
use crate::store::Store;

pub struct Service {
    pub store: Store,
    /// The results carry this name of the machine.
    pub machine: String,
    /// If this is set, every result that is stored is uploaded too.
    pub uploader: Option<Uploader>,
    /// This was found in the journals of dead agents, and is stored now.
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

    /// Lets `work` attempt one case as often as it likes. Nothing but a lock-up is recorded.
    pub fn investigate<T>(
        &self,
        request: &InvestigationRequest,
        work: impl FnOnce(&Investigation) -> Result<T>,
    ) -> Result<T> {
        let investigation = Investigation::open(self.destination(), request)?;
        let result = work(&investigation);
        investigation.finish()?;
        result
    }

    fn destination(&self) -> Destination<'_> {
        Destination {
            store: &self.store,
            uploader: self.uploader.as_ref(),
            machine: &self.machine,
        }
    }
}
