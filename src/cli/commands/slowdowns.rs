//! `clmatrix slowdowns` lists the cases that became much slower.

use anyhow::Result;
use clap::Args;

use crate::{
    analysis::{Lineage, Slowdown, SlowdownEntry},
    cli::{
        output,
        scope::{CaseFilterFlags, ScopeFlags},
    },
};

/// List the cases that became several times slower in a version
///
/// These cases still pass. The time to build a case and the time to run its kernels are compared
/// separately, and a change within their noise does not count.
#[derive(Args)]
pub struct SlowdownsArgs {
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    case_filter: CaseFilterFlags,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl SlowdownsArgs {
    pub fn run(self) -> Result<()> {
        let store = self.scope.open_store()?;
        let history = self.scope.history(&store)?;
        let slowdowns = history.slowdowns().filter(|(_, slowdown)| {
            let case = &slowdown.after.cell().case;
            self.case_filter.selects(&history, case)
        });

        if self.json {
            let entries =
                slowdowns.map(|(lineage, slowdown)| SlowdownEntry::new(lineage, slowdown));
            output::json_lines(entries)?;
        } else {
            let rows = slowdowns.map(|(lineage, slowdown)| table_row(lineage, slowdown));
            output::table(["case", "device", "versions", "time of", "change"], rows)?;
        }
        Ok(())
    }
}

fn table_row(lineage: &Lineage, slowdown: &Slowdown) -> [String; 5] {
    let version_before = lineage.column_label(&slowdown.before.column);
    let version_after = lineage.column_label(&slowdown.after.column);
    let change = format!(
        "{:.3} s to {:.3} s ({:.1}x)",
        slowdown.seconds_before,
        slowdown.seconds_after,
        slowdown.factor()
    );
    [
        slowdown.after.cell().case.to_string(),
        lineage.marked_name(),
        format!("{version_before} to {version_after}"),
        slowdown.measure.to_string(),
        change,
    ]
}
