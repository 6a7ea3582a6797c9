//! Commands that list runs and stacks, and take what people know about them.

use anyhow::{Context, Result, ensure};
use chrono::Utc;
use clap::{Args, Subcommand};

use super::{
    Exit,
    options::{Database, Failure, Scope},
    output,
};
use crate::{
    analysis::{DeviceRule, Mark, StackEntry, pick, vendors},
    model::StackNo,
    store::{RunFilter, RunSummary},
};

#[derive(Subcommand)]
pub enum Command {
    /// List runs, or exclude or restore one
    Runs(Runs),
    /// List the recorded stacks, or merge or split their devices
    Stacks(Stacks),
    /// Attach a vendor's ticket, a note or a promise to a fault, or mark it as known
    Ticket(Ticket),
}

#[derive(Args)]
pub struct Runs {
    #[command(subcommand)]
    action: Option<RunAction>,
    #[command(flatten)]
    database: Database,
    /// Only the runs on this stack of `stacks`
    #[arg(long, value_name = "NUMBER")]
    stack: Option<StackNo>,
    /// List the newest so many
    #[arg(long, value_name = "N", default_value = "50")]
    limit: u32,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
enum RunAction {
    /// Stop a run from counting, as for faulty hardware or a wrong label. Its results are kept
    Exclude {
        /// Its number or its id
        run: String,
        /// Shown beside the run
        #[arg(long, value_name = "TEXT", default_value = "no reason given")]
        reason: String,
    },
    /// Let an excluded run count again
    Restore {
        /// Its number or its id
        run: String,
    },
}

#[derive(Args)]
pub struct Stacks {
    #[command(subcommand)]
    action: Option<StackAction>,
    #[command(flatten)]
    scope: Scope,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
enum StackAction {
    /// Say that two stacks are on one device, which a driver has renamed
    Merge {
        /// @ and a stack's number, or a driver's version
        stack: String,
        /// A stack of the device to merge it into
        into: String,
    },
    /// Say that the device name of a stack is a device of its own
    Split {
        /// @ and a stack's number, or a driver's version
        stack: String,
    },
    /// Take back the last merge or split
    Undo,
}

#[derive(Args)]
pub struct Ticket {
    /// The case's id
    case: String,
    #[command(flatten)]
    failure: Failure,
    /// The vendor's ticket number, or a URL. An empty text removes it, as for the next two
    #[arg(long, value_name = "TEXT", visible_alias = "url")]
    ticket: Option<String>,
    /// Anything worth keeping
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// The version that is to fix it: a driver's, or "SDK 2.1"
    #[arg(long, value_name = "VERSION")]
    promised: Option<String>,
    /// Have `run --fail-on` leave it out
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    known: Option<bool>,
    /// Remove all that is attached
    #[arg(long, conflicts_with_all = ["ticket", "note", "promised", "known"])]
    clear: bool,
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Runs(command) => command.run(),
            Self::Stacks(command) => command.run(),
            Self::Ticket(command) => command.run(),
        }
        .map(|()| Exit::Done)
    }
}

impl Runs {
    fn run(self) -> Result<()> {
        let store = self.database.open_existing()?;
        let runs = match &self.action {
            None => store.runs(&RunFilter {
                stack: self.stack,
                before: None,
                reference: true,
                limit: self.limit,
            })?,
            Some(action) => {
                let (run, reason) = match action {
                    RunAction::Exclude { run, reason } => (run, Some(reason.as_str())),
                    RunAction::Restore { run } => (run, None),
                };
                store.exclude(&store.run_named(run)?, reason)?;
                vec![store.run_named(run)?]
            }
        };
        if self.json {
            return Ok(runs.iter().try_for_each(output::json)?);
        }
        let rows = runs.iter().map(|run: &RunSummary| {
            let it = vendors::identify(&run.stack);
            let stack = format!(
                "@{} {} {} on {}",
                run.stack_no,
                it.family.name(),
                it.driver,
                it.device_name
            );
            let started = run.started.format("%F %R").to_string();
            [
                run.no.to_string(),
                started,
                run.machine.clone(),
                stack,
                run.tally.to_string(),
                run.remark(),
            ]
        });
        Ok(output::table(["run", "started (utc)", "machine", "stack", "results", ""], rows)?)
    }
}

impl Stacks {
    fn run(self) -> Result<()> {
        let (store, history) = self.scope.open()?;
        let no = |name: &str| {
            pick::stack(history.columns().collect(), name).map(|(_, column)| column.no)
        };
        match &self.action {
            Some(StackAction::Merge { stack, into }) => {
                store.add_device_rule(DeviceRule::Merge(no(stack)?, no(into)?))?
            }
            Some(StackAction::Split { stack }) => {
                store.add_device_rule(DeviceRule::Split(no(stack)?))?
            }
            Some(StackAction::Undo) => {
                ensure!(store.undo_device_rule()?, "there is no merge or split to take back")
            }
            None => {}
        }
        let history = self.scope.history(&store)?;
        if self.json {
            return Ok(history.columns().try_for_each(|(lineage, column)| {
                output::json(&StackEntry::new(lineage, column))
            })?);
        }
        let rows = history.columns().map(|(lineage, column)| {
            let name =
                format!("{}{}", lineage.name(), if column.reference { " [reference]" } else { "" });
            let seen = column.last_seen.format("%F").to_string();
            [format!("@{}", column.no), name, lineage.label(column), seen, column.tally.to_string()]
        });
        Ok(output::table(["stack", "device", "version", "last run", "results"], rows)?)
    }
}

impl Ticket {
    fn run(self) -> Result<()> {
        let (store, history) = self.failure.scope.open()?;
        let case = self.case.as_str().into();
        let (lineage, column) = self.failure.pick(&history, Some(&case))?;
        let fault = column
            .revisions(&case)
            .find_map(|cell| lineage.fault_at(&case, &cell.revision, column.no));
        let fault = fault.with_context(|| format!("{case} has no fault on {}", column.driver()))?;

        let blank = Mark::blank(column.no, Utc::now());
        let old = history.mark(fault).filter(|_| !self.clear).cloned().unwrap_or(blank.clone());
        let text = |new: Option<String>, old| new.map_or(old, |new| Mark::field(&new));
        let mark = Mark {
            known: self.known.unwrap_or(old.known),
            ticket: text(self.ticket, old.ticket),
            note: text(self.note, old.note),
            promised: text(self.promised, old.promised),
            ..blank
        };
        store.mark(fault, &mark)?;
        Ok(output::line(output::printable(&format!(
            "{case}, {}: {}",
            lineage.name(),
            mark.summary(lineage, fault)
        )))?)
    }
}
