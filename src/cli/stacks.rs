//! `stacks`

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};

use super::{output, scope::Scope};
use crate::analysis::{DeviceRule, StackEntry, queries::stack_lookup};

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

impl Stacks {
    pub fn run(self) -> Result<()> {
        let (store, history) = self.scope.open()?;
        let no = |name: &str| {
            stack_lookup::stack(history.columns().collect(), name).map(|(_, column)| column.no)
        };
        match &self.action {
            Some(StackAction::Merge { stack, into }) => {
                store.add_device_rule(DeviceRule::Merge(no(stack)?, no(into)?))?
            }
            Some(StackAction::Split { stack }) => {
                store.add_device_rule(DeviceRule::Split(no(stack)?))?
            }
            Some(StackAction::Undo) => {
                ensure!(
                    store.undo_device_rule()?,
                    "there is no merge or split to take back"
                )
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
            let name = format!(
                "{}{}",
                lineage.name(),
                if column.reference { " [reference]" } else { "" }
            );
            let seen = column.last_seen.format("%F").to_string();
            [
                format!("@{}", column.no),
                name,
                lineage.label(column),
                seen,
                column.tally.to_string(),
            ]
        });
        Ok(output::table(
            ["stack", "device", "version", "last run", "results"],
            rows,
        )?)
    }
}
