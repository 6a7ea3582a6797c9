//! The command line: parses, calls one function, and prints.

mod admin;
#[cfg(feature = "agent")]
mod agent;
mod cases;
mod curate;
mod history;
mod manual;
mod options;
mod output;
#[cfg(feature = "server")]
mod serve;
mod transfer;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Finds out which OpenCL driver, SDK or GPU broke a kernel, and since which version.
#[derive(Parser)]
#[command(
    name = "clmatrix",
    version,
    max_term_width = 100,
    after_help = "Exit status: 0 when the job was done, whatever the verdicts; 1 when --fail-on found something; 2 when the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "agent")]
    #[command(flatten)]
    Agent(Box<agent::Command>),
    /// Serve the dashboard and the API
    #[cfg(feature = "server")]
    Serve(serve::Serve),
    #[command(flatten)]
    Cases(cases::Command),
    #[command(flatten)]
    History(history::Command),
    #[command(flatten)]
    Curate(curate::Command),
    #[command(flatten)]
    Transfer(transfer::Command),
    #[command(flatten)]
    Admin(admin::Command),
    #[command(flatten)]
    Manual(manual::Command),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    /// The job was done, whatever the verdicts.
    Done = 0,
    /// `--fail-on` found what it looks for.
    Found = 1,
    /// The job could not be done.
    Failed = 2,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let ended = match Cli::parse().command {
        #[cfg(feature = "agent")]
        Command::Agent(command) => command.run(),
        #[cfg(feature = "server")]
        Command::Serve(command) => command.run(),
        Command::Cases(command) => command.run(),
        Command::History(command) => command.run(),
        Command::Curate(command) => command.run(),
        Command::Transfer(command) => command.run(),
        Command::Admin(command) => command.run(),
        Command::Manual(command) => command.run(),
    };
    let exit = ended.unwrap_or_else(|error| {
        if output::reader_left(&error) {
            return Exit::Done;
        }
        output::error(format_args!("{error:#}"));
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}
