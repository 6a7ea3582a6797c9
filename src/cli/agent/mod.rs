//! Holds the commands that load drivers, and the one that sends their results to a server.

mod application_flags;
mod application_id;
mod bisect;
mod capture;
mod case_writer;
mod check;
mod devices;
mod diagnose;
mod driver_flags;
mod drivers;
mod exec;
mod gate;
mod hunt;
mod install_display;
mod lockup_flags;
mod progress;
mod project_flags;
mod recording_flags;
mod reduce;
mod run;
mod run_flags;
mod summary;
mod upload;
mod wording;
mod workaround;

use anyhow::Result;
use clap::Subcommand;

use crate::{
    agent::{interrupt, worker},
    cli::Exit,
};

// Each command's help is the doc comment of its struct.
#[derive(Subcommand)]
pub enum Command {
    Devices(devices::DevicesCommand),
    Drivers(drivers::DriversCommand),
    Run(run::RunCommand),
    Exec(exec::ExecCommand),
    Bisect(bisect::BisectCommand),
    Diagnose(diagnose::DiagnoseCommand),
    Capture(capture::CaptureCommand),
    Check(check::CheckCommand),
    Reduce(reduce::ReduceCommand),
    Workaround(workaround::WorkaroundCommand),
    Hunt(hunt::HuntCommand),
    Upload(upload::UploadCommand),
    // The agent starts itself with this command, to load a driver in a process of its own.
    #[command(hide = true)]
    Worker,
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        if !matches!(self, Self::Worker) {
            interrupt::install_handler()?;
        }
        match self {
            Self::Devices(command) => command.run(),
            Self::Drivers(command) => command.run(),
            Self::Run(command) => command.run(),
            Self::Exec(command) => command.run(),
            Self::Bisect(command) => command.run(),
            Self::Diagnose(command) => command.run(),
            Self::Capture(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Reduce(command) => command.run(),
            Self::Workaround(command) => command.run(),
            Self::Hunt(command) => command.run(),
            Self::Upload(command) => command.run(),
            Self::Worker => worker::serve().map(|()| Exit::Done),
        }
    }
}
