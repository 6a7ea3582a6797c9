//! The list of commands. A new one needs a file here, a variant and a line in `run`.

mod advise;
mod backup;
mod cases;
mod compare;
mod explain;
mod export;
mod import;
mod manual;
mod new;
mod prune;
#[cfg(feature = "server")]
mod publish;
mod rebuild;
mod reference;
mod regressions;
mod report;
mod repro;
mod runs;
#[cfg(feature = "server")]
mod serve;
mod slowdowns;
mod stacks;
mod ticket;
mod token;

use anyhow::Result;
use clap::Subcommand;

use super::exit::Exit;

// `--help` lists the commands in this order, and takes their descriptions from their structs.
#[derive(Subcommand)]
pub enum Command {
    #[cfg(feature = "agent")]
    #[command(flatten)]
    Agent(Box<super::agent::Command>),
    #[cfg(feature = "server")]
    Serve(serve::ServeArgs),
    #[cfg(feature = "server")]
    Publish(publish::PublishArgs),
    Explain(explain::ExplainArgs),
    Cases(cases::CasesArgs),
    New(new::NewArgs),
    Repro(repro::ReproArgs),
    Regressions(regressions::RegressionsArgs),
    Compare(compare::CompareArgs),
    Advise(advise::AdviseArgs),
    Slowdowns(slowdowns::SlowdownsArgs),
    Runs(runs::RunsArgs),
    Stacks(stacks::StacksArgs),
    Ticket(ticket::TicketArgs),
    Report(report::ReportArgs),
    Export(export::ExportArgs),
    Import(Box<import::ImportArgs>),
    Reference(reference::ReferenceArgs),
    Token(token::TokenArgs),
    Backup(backup::BackupArgs),
    Prune(prune::PruneArgs),
    Rebuild(rebuild::RebuildArgs),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    /// Runs the command. `definition` builds the whole command line, for the commands that describe it.
    pub fn run(self, definition: fn() -> clap::Command) -> Result<Exit> {
        match self {
            #[cfg(feature = "agent")]
            Self::Agent(command) => return command.run(),
            #[cfg(feature = "server")]
            Self::Serve(args) => args.run()?,
            #[cfg(feature = "server")]
            Self::Publish(args) => args.run()?,
            Self::Explain(args) => args.run()?,
            Self::Cases(args) => args.run()?,
            Self::New(args) => args.run()?,
            Self::Repro(args) => args.run()?,
            Self::Regressions(args) => args.run()?,
            Self::Compare(args) => args.run()?,
            Self::Advise(args) => args.run()?,
            Self::Slowdowns(args) => args.run()?,
            Self::Runs(args) => args.run()?,
            Self::Stacks(args) => args.run()?,
            Self::Ticket(args) => args.run()?,
            Self::Report(args) => args.run()?,
            Self::Export(args) => args.run()?,
            Self::Import(args) => args.run()?,
            Self::Reference(args) => args.run()?,
            Self::Token(args) => args.run()?,
            Self::Backup(args) => args.run()?,
            Self::Prune(args) => args.run()?,
            Self::Rebuild(args) => args.run()?,
            Self::Completions(args) => args.run(definition())?,
            Self::Man(args) => args.run(definition())?,
        }
        Ok(Exit::Done)
    }
}
