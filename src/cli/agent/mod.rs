//! Commands that load drivers, or send what those found.

mod check;
mod devices;
mod drivers;
mod gate;
mod lockups;
mod progress;
mod reduce;
mod reporting;
mod run;
mod summary;
mod upload;
mod workaround;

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
    /// Say whose fault it is: run one kernel on every driver, and look for undefined behaviour
    Check(check::Check),
    /// Shrink a case while it fails in the same way on one driver and passes on another
    Reduce(reduce::Reduce),
    /// Try a failing case under other options and variables, and record what passes
    Workaround(workaround::Workarounds),
    /// Send what waits in the spool to a server
    Upload(upload::Upload),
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
            Self::Check(command) => command.run(),
            Self::Reduce(command) => command.run(),
            Self::Workaround(command) => command.run(),
            Self::Upload(command) => command.run(),
            Self::Worker => worker::serve().map(|()| Exit::Done),
        }
    }
}
