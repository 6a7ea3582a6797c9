//! `clmatrix runs` lists, excludes and restores runs.

use anyhow::Result;
use clap::{Args, Subcommand};

use crate::{
    analysis::History,
    cli::{options::DatabaseFlags, output},
    model::StackNo,
    store::{RunFilter, RunSummary, Store},
};

const EXAMPLES: &str = "\
Examples:
    Find a run that went wrong, and stop it from counting:
        clmatrix runs --limit 10
        clmatrix runs exclude 7 --reason 'the GPU overheated'";

/// List runs, or exclude or restore one
///
/// A run holds the results of one stack at one time. The newest run is listed first.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct RunsArgs {
    #[command(subcommand)]
    action: Option<RunAction>,
    #[command(flatten)]
    database: DatabaseFlags,
    /// List only the runs on the stack that has this number in `clmatrix stacks`
    #[arg(long, value_name = "NUMBER")]
    stack: Option<StackNo>,
    /// List at most this many runs
    #[arg(long, value_name = "N", default_value = "50")]
    limit: u32,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
enum RunAction {
    /// Stop a run from counting, for example after faulty hardware or a wrong label
    ///
    /// Its results are kept, and `clmatrix runs restore` lets them count again.
    Exclude {
        /// The run's number or id. If a text is both, write number:TEXT or id:TEXT
        run: String,
        /// Show this text beside the run
        #[arg(long, value_name = "TEXT", default_value = "no reason given")]
        reason: String,
    },
    /// Let an excluded run count again
    Restore {
        /// The run's number or id. If a text is both, write number:TEXT or id:TEXT
        run: String,
    },
}

impl RunsArgs {
    pub fn run(self) -> Result<()> {
        let store = self.database.open_existing()?;
        let runs = match &self.action {
            Some(action) => vec![action.apply(&store)?],
            None => store.runs(&RunFilter {
                stack: self.stack,
                before: None,
                before_run: None,
                with_reference: true,
                limit: self.limit,
            })?,
        };

        if self.json {
            output::json_lines(&runs)?;
        } else {
            let headings = ["run", "started (utc)", "machine", "stack", "results", ""];
            let history = store.history()?;
            output::table(headings, runs.iter().map(|run| table_row(&history, run)))?;
        }
        Ok(())
    }
}

impl RunAction {
    /// Returns the run as it stands afterwards.
    fn apply(&self, store: &Store) -> Result<RunSummary> {
        let (name, reason_to_exclude) = match self {
            Self::Exclude { run, reason } => (run, Some(reason.as_str())),
            Self::Restore { run } => (run, None),
        };
        store.set_exclusion(&store.run_by_id_or_number(name)?, reason_to_exclude)?;
        Ok(store.run_by_id_or_number(name)?)
    }
}

fn table_row(history: &History, run: &RunSummary) -> [String; 6] {
    let stack = format!(
        "@{} {}",
        run.stack_no,
        history.name_of_stack(run.stack_no, &run.stack)
    );
    [
        run.no.to_string(),
        run.started.format("%Y-%m-%d %H:%M").to_string(),
        run.machine.clone(),
        stack,
        run.tally.to_string(),
        run.remark(),
    ]
}
