//! Commands that load drivers, or send what those found.

mod devices;
mod progress;
mod run;
mod summary;

use anyhow::Result;
use clap::Subcommand;

use super::Exit;
use crate::agent::{interrupt, worker};

#[derive(Subcommand)]
pub enum Command {
    /// List the OpenCL devices of this machine
    Devices(devices::Devices),
    /// Run cases on this machine's drivers, and record the verdicts
    Run(run::RunCases),
    #[command(hide = true)]
    Worker,
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        if !matches!(self, Self::Worker) {
            interrupt::catch()?;
        }
        match self {
            Self::Devices(command) => command.run(),
            Self::Run(command) => command.run(),
            Self::Worker => worker::serve().map(|()| Exit::Done),
        }
    }
}
