//! `clmatrix reference` loads the results that are embedded in the binary.

use anyhow::Result;
use clap::Args;

use crate::{
    cli::{importing, options::DatabaseFlags},
    import,
};

/// Load the results of the known drivers that ship with clmatrix
///
/// They show which faults are known, and they let you try the other commands before you have a history
/// of your own. They are kept apart from your own results, and --no-reference hides them. Loading
/// them twice changes nothing.
#[derive(Args)]
pub struct ReferenceArgs {
    #[command(flatten)]
    database: DatabaseFlags,
}

impl ReferenceArgs {
    pub fn run(self) -> Result<()> {
        let runs = import::reference::runs()?;
        let store = self.database.open_or_create()?;
        let summary = store.ingest_all(runs.into_iter().map(anyhow::Ok))?;
        importing::print_summary(&summary);
        Ok(())
    }
}
