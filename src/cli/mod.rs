//! The command line: parses, calls one function, and prints.

mod advise;
#[cfg(feature = "agent")]
mod agent;
mod cases;
mod compare;
mod export;
mod files;
mod import;
mod manual;
mod new;
mod options;
mod output;
mod regressions;
mod report;
mod repro;
mod runs;
mod scope;
mod selection;
#[cfg(feature = "server")]
mod serve;
mod slowdowns;
mod stacks;
mod ticket;
mod token;
mod upkeep;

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
    /// List the cases, or check a folder of your own
    Cases(cases::Cases),
    /// Start a case from an existing kernel
    New(new::New),
    /// Print a case as a C program that needs nothing but OpenCL
    Repro(repro::Repro),
    /// List what broke, since which version, and whether the driver or the SDK did it
    Regressions(regressions::Regressions),
    /// Say what moving from one stack to another breaks and fixes
    Compare(compare::Compare),
    /// Say which recorded versions are safe for the cases that you care about
    Advise(scope::Interest),
    /// List the build and kernel times that grew severalfold across a version
    Slowdowns(scope::Interest),
    /// List runs, or exclude or restore one
    Runs(runs::Runs),
    /// List the recorded stacks, or merge or split their devices
    Stacks(stacks::Stacks),
    /// Attach a vendor's ticket, a note or a promise to a fault, or mark it as known
    Ticket(ticket::Ticket),
    /// Write the zip for a vendor: report, reproducer, kernel, logs and system
    Report(report::Report),
    /// Write the results as run documents, CSV, JUnit, Markdown, HTML or a blocklist
    Export(export::Export),
    /// Read run documents, or the results of piglit or the OpenCL-CTS
    Import(Box<import::Import>),
    /// Load the results of twelve known drivers that ship with clmatrix
    Reference(options::Database),
    /// Create, list or revoke the tokens that agents and people write with
    Token(token::Token),
    /// Copy the database, also while it is in use
    Backup(upkeep::Backup),
    /// Remove old logs. Verdicts, messages and the logs that reports quote stay
    Prune(upkeep::Prune),
    /// Derive the summaries again from the stored results
    Rebuild(options::Database),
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

impl Command {
    fn run(self) -> anyhow::Result<Exit> {
        let done = match self {
            #[cfg(feature = "agent")]
            Self::Agent(command) => return command.run(),
            #[cfg(feature = "server")]
            Self::Serve(command) => command.run(),
            Self::Cases(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Repro(command) => command.run(),
            Self::Regressions(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Advise(flags) => advise::run(&flags),
            Self::Slowdowns(flags) => slowdowns::run(&flags),
            Self::Runs(command) => command.run(),
            Self::Stacks(command) => command.run(),
            Self::Ticket(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Reference(flags) => import::reference(&flags),
            Self::Token(command) => command.run(),
            Self::Backup(command) => command.run(),
            Self::Prune(command) => command.run(),
            Self::Rebuild(flags) => upkeep::rebuild(&flags),
            Self::Manual(command) => command.run(),
        };
        done.map(|()| Exit::Done)
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let exit = Cli::parse().command.run().unwrap_or_else(|error| {
        if output::reader_left(&error) {
            return Exit::Done;
        }
        output::error(format_args!("{error:#}"));
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}
