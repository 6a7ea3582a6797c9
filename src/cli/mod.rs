//! The command line: parses, calls one function, and prints.

#[cfg(feature = "agent")]
mod agent;
mod cases;
mod options;
mod output;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Finds out which OpenCL driver, SDK or GPU broke a kernel, and since which version.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "agent")]
    #[command(flatten)]
    Agent(Box<agent::Command>),
    #[command(flatten)]
    Cases(cases::Command),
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
        Command::Cases(command) => command.run(),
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
