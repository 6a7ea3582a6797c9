//! `runs`

use anyhow::Result;
use clap::{Args, Subcommand};

use super::{options::Database, output};
use crate::{
    analysis::vendors,
    model::StackNo,
    store::{RunFilter, RunSummary},
};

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

impl Runs {
    pub fn run(self) -> Result<()> {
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
        Ok(output::table(
            ["run", "started (utc)", "machine", "stack", "results", ""],
            rows,
        )?)
    }
}
