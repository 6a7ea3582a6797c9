//! `repro`

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;

use super::{options::Database, output, selection};
use crate::{corpus::validate::validate, model::Stack, report::repro};

#[derive(Args)]
pub struct Repro {
    /// A case file, or the id of a built-in or recorded case
    #[arg(value_name = "CASE")]
    case: PathBuf,
    #[command(flatten)]
    database: Database,
}

impl Repro {
    pub fn run(self) -> Result<()> {
        let case = selection::one(&self.case, &self.database)?;
        validate(&case.plan).map_err(|mistake| anyhow!("a mistake in {}: {mistake}", case.id()))?;
        Ok(output::line(
            repro::print(&case, &Stack::default())?.trim_end(),
        )?)
    }
}
