//! `clmatrix prune` removes old logs.

use anyhow::Result;
use chrono::{DateTime, Utc};
use clap::Args;

use crate::{
    cli::{
        options::{self, DatabaseFlags},
        output,
    },
    text,
};

/// Remove old logs from the database
///
/// All verdicts and messages stay. So do the logs that reports quote: those of each case's last pass
/// and last failure on each stack. The file does not shrink, but new results reuse the room.
#[derive(Args)]
pub struct PruneArgs {
    /// Remove the logs of the runs that started before this date, such as 2026-03-02
    #[arg(long, value_name = "DATE", value_parser = options::parse_date_or_time)]
    before: DateTime<Utc>,
    #[command(flatten)]
    database: DatabaseFlags,
}

impl PruneArgs {
    pub fn run(self) -> Result<()> {
        let removed = self.database.open_existing()?.prune(self.before)?;
        let logs = text::count(removed, "log");
        output::note(format_args!(
            "Removed {logs}; new results will use the room."
        ));
        Ok(())
    }
}
