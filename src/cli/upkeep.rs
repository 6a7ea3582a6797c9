//! `backup`, `prune` and `rebuild`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use clap::Args;

use super::{
    options::{self, Database},
    output,
};
use crate::text;

#[derive(Args)]
pub struct Backup {
    /// The new file. To restore, put it in the database's place
    #[arg(value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    database: Database,
}

impl Backup {
    pub fn run(self) -> Result<()> {
        let Self { out, database } = self;
        ensure!(!out.exists(), "{} exists; name a new file", out.display());
        database
            .open_existing()?
            .backup(&out)
            .with_context(|| format!("cannot write {}", out.display()))?;
        output::note(format_args!("Wrote {}.", out.display()));
        Ok(())
    }
}

#[derive(Args)]
pub struct Prune {
    /// Of the runs before this date
    #[arg(long, value_name = "DATE", value_parser = options::moment)]
    before: DateTime<Utc>,
    #[command(flatten)]
    database: Database,
}

impl Prune {
    pub fn run(self) -> Result<()> {
        let removed = text::count(self.database.open_existing()?.prune(self.before)?, "log");
        output::note(format_args!(
            "Removed {removed}; new results will use the room."
        ));
        Ok(())
    }
}

pub fn rebuild(database: &Database) -> Result<()> {
    let rebuilt = text::count(database.open_existing()?.rebuild()?, "stack");
    output::note(format_args!("Rebuilt {rebuilt}."));
    Ok(())
}
