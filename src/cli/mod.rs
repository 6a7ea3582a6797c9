//! The command line.
//!
//! Each command has a file that parses its flags, calls the other layers and prints. Those that load
//! drivers are in `agent`, and all others in `commands`. The files beside this one hold what commands
//! share. The doc comments on a command's struct and on its fields are its `--help`.

#[cfg(feature = "agent")]
mod agent;
mod commands;
mod exit;
mod failing_stack;
mod files;
mod importing;
mod options;
mod output;
mod report_warnings;
mod scope;
mod selection;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::{commands::Command, exit::Exit};

const AFTER_HELP: &str = "\
To begin:
    clmatrix run            Run the built-in cases on this machine's drivers
    clmatrix reference      Load the results of known drivers
    clmatrix regressions    List what broke, and since which version
    clmatrix serve          Browse the results

`clmatrix COMMAND --help` explains a command and its flags.

Exit status:
    0  The job was done, whatever the verdicts
    1  --fail-on found something
    2  The job could not be done";

/// Finds out which OpenCL driver, SDK or GPU broke a kernel, and since which version.
///
/// A case is a kernel with the results that it should give. A stack is a device with its driver, SDK
/// and operating system. clmatrix runs cases on stacks, keeps every result in a database, and compares
/// the stacks of each device. A case that fails over a range of versions is a fault, and a fault with
/// a good version before it is a regression.
#[derive(Parser)]
#[command(name = "clmatrix", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let exit = match command.run(Cli::command) {
        Ok(exit) => exit,
        Err(error) if output::is_broken_pipe(&error) => Exit::Done,
        Err(error) => {
            output::error(format_args!("{error:#}"));
            Exit::Failed
        }
    };
    exit.into()
}
