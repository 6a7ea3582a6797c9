//! `clmatrix backup` copies the database.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::cli::{options::DatabaseFlags, output};

/// Copy the database, also while it is in use
///
/// To restore a backup, stop the server, remove the database with its -wal and -shm files, and put
/// the backup in its place.
#[derive(Args)]
pub struct BackupArgs {
    /// The file to create. It must not exist yet
    #[arg(value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    database: DatabaseFlags,
}

impl BackupArgs {
    pub fn run(self) -> Result<()> {
        let name = self.out.display();
        ensure!(!self.out.exists(), "{name} exists; name a new file");

        let store = self.database.open_existing()?;
        store
            .backup(&self.out)
            .with_context(|| format!("cannot write {name}"))?;
        output::note(format_args!("Wrote {name}."));
        Ok(())
    }
}
