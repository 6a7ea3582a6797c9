//! `run`

use std::{num::NonZero, path::PathBuf};

use anyhow::Result;
use clap::Args;

use super::{
    drivers::Drivers, gate::FailOn, lockups::Lockups, progress::Progress, reporting::Reporting,
    summary,
};
use crate::{
    agent::{running::runner::RunSettings, service::RunRequest},
    cli::{Exit, options::Database, selection::Selection},
};

#[derive(Args)]
pub struct RunCases {
    #[command(flatten)]
    database: Database,
    /// Cases at once [default: one on each GPU, and one for each core over all CPU devices]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print a JSON line for each case and device
    #[arg(long)]
    json: bool,
    /// Exit with 1 if this run shows one that is not marked as known, and with 2 if a case is blocked
    #[arg(long, value_name = "WHAT")]
    fail_on: Option<FailOn>,
    /// Do nothing on a device unless its stack or the cases have changed
    #[arg(long)]
    if_changed: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    lockups: Lockups,
    /// Start a new process for every case
    #[arg(long)]
    fresh: bool,
    /// Run each case in a folder of its own under this, to keep the files that --env makes a driver dump
    #[arg(long, value_name = "FOLDER")]
    dumps: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    drivers: Drivers,
}

impl RunCases {
    pub fn run(self) -> Result<Exit> {
        let cases = self.selection.load()?;
        self.reporting.with_service(&self.database, |service| {
            let found = self.drivers.search()?;
            let order = RunRequest {
                devices: &found.devices(),
                cases: &cases,
                daring: self.lockups.daring(),
                pace: self.pace(),
                if_changed: self.if_changed,
                find_workarounds: false,
            };
            let progress = Progress::new(cases.len(), self.json, self.fail_on.is_some());
            let record = service.run(&order, &progress);
            progress.finish();
            let record = record?;
            summary::print(&service.store, &record, &cases)?;
            match self.fail_on {
                Some(gate) => gate.exit(&service.store, &record, &found.lost_drivers),
                None => Ok(Exit::Done),
            }
        })
    }

    fn pace(&self) -> RunSettings {
        let (jobs, timeout, fresh) = (self.jobs, self.drivers.timeout, self.fresh);
        RunSettings {
            jobs,
            timeout,
            fresh,
            dumps: self.dumps.clone(),
        }
    }
}
