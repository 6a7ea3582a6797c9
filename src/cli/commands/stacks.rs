//! `clmatrix stacks` lists stacks, and corrects which device they belong to.

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};

use crate::{
    analysis::{Column, DeviceRule, History, Lineage, StackEntry, queries::stack_lookup},
    cli::{output, scope::ScopeFlags},
    model::StackNo,
    store::Store,
};

const EXAMPLES: &str = "\
Examples:
    List the stacks of one driver:
        clmatrix stacks --device pocl

    A new driver has renamed the device of stack 3, so stack 4 looks like another device. Join them:
        clmatrix stacks merge @4 @3";

/// List the recorded stacks, or merge or split their devices
///
/// A stack is a device with its driver, SDK and operating system. It is one column of the matrix, and
/// other commands take its number as @NUMBER. Regressions are found only among the stacks of one
/// device, so use merge or split if clmatrix has grouped the devices wrongly.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct StacksArgs {
    #[command(subcommand)]
    action: Option<StackAction>,
    #[command(flatten)]
    scope: ScopeFlags,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
enum StackAction {
    /// Treat the devices of two stacks as one, for example after a driver has renamed the device
    Merge {
        /// A stack of the device to merge, as @NUMBER or by its driver's version
        stack: String,
        /// A stack of the device to merge it into
        into: String,
    },
    /// Treat the device name that a stack reports as a device of its own
    Split {
        /// The stack, as @NUMBER or by its driver's version
        stack: String,
    },
    /// Take back the last merge or split
    Undo,
}

impl StacksArgs {
    pub fn run(self) -> Result<()> {
        let store = self.scope.open_store()?;
        let mut history = self.scope.history(&store)?;
        if let Some(action) = &self.action {
            action.apply(&store, &history)?;
            history = self.scope.history(&store)?;
        }

        let stacks = history.lineage_columns();
        if self.json {
            output::json_lines(stacks.map(StackEntry::new))?;
        } else {
            let rows = stacks.map(|stack| table_row(stack.lineage, stack.column));
            output::table(["stack", "device", "version", "last run", "results"], rows)?;
        }
        Ok(())
    }
}

impl StackAction {
    fn apply(&self, store: &Store, history: &History) -> Result<()> {
        match self {
            Self::Merge { stack, into } => {
                let stack = find_stack(history, stack)?;
                let into = find_stack(history, into)?;
                store.add_device_rule(DeviceRule::Merge { stack, into })?;
            }
            Self::Split { stack } => {
                let stack = find_stack(history, stack)?;
                store.add_device_rule(DeviceRule::Split(stack))?;
            }
            Self::Undo => {
                let was_undone = store.undo_device_rule()?;
                ensure!(was_undone, "there is no merge or split to take back");
            }
        }
        Ok(())
    }
}

fn find_stack(history: &History, name: &str) -> Result<StackNo> {
    let stacks: Vec<_> = history.lineage_columns().collect();
    let column = stack_lookup::find(&stacks, name)?.column;
    Ok(column.no)
}

fn table_row(lineage: &Lineage, column: &Column) -> [String; 5] {
    let mut device = lineage.name();
    if column.is_reference {
        device += " [reference]";
    }
    [
        format!("@{}", column.no),
        device,
        lineage.column_label(column),
        column.last_seen.date_naive().to_string(),
        lineage.tally(column).to_string(),
    ]
}
