//! `clmatrix rebuild` derives the cells again.

use anyhow::Result;
use clap::Args;

use crate::{
    cli::{options::DatabaseFlags, output},
    text,
};

/// Compute the matrix again from the stored results
///
/// The database keeps a summary of each case on each stack, and updates it with every run. This
/// command derives all summaries again. It changes no result.
#[derive(Args)]
pub struct RebuildArgs {
    #[command(flatten)]
    database: DatabaseFlags,
}

impl RebuildArgs {
    pub fn run(self) -> Result<()> {
        let rebuilt = self.database.open_existing()?.rebuild()?;
        output::note(format_args!("Rebuilt {}.", text::count(rebuilt, "stack")));
        Ok(())
    }
}
