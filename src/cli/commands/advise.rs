//! `clmatrix advise` says which versions are safe.

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use crate::{
    analysis::{
        Lineage,
        queries::advice::{self, Advice},
    },
    cli::{
        output,
        scope::{CaseFilterFlags, ScopeFlags},
    },
    model::CaseId,
    text,
};

const MAX_FAILING_CASES_LISTED: usize = 3;

const EXAMPLES: &str = "\
Examples:
    Find the versions of PoCL on which printf works:
        clmatrix advise --device pocl --only 'printf/*'";

/// Say which recorded versions are safe for the cases that you care about
///
/// Select the cases that stand for your own kernels with --only or --tag. A version is `safe` if they
/// all pass on it, `unsafe` if one fails, and `unproven` if none fails but some have no verdict there.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct AdviseArgs {
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    case_filter: CaseFilterFlags,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl AdviseArgs {
    pub fn run(self) -> Result<()> {
        let store = self.scope.open_store()?;
        let history = self.scope.history(&store)?;
        let is_selected = |case: &CaseId| self.case_filter.selects(&history, case);
        ensure!(
            history.cases().into_iter().any(is_selected),
            "no recorded case matches; `clmatrix cases` lists the ids"
        );

        for lineage in &history.lineages {
            let versions = advice::advise(lineage, is_selected);
            if self.json {
                print_json(lineage, &versions)?;
            } else {
                print_table(lineage, &versions)?;
            }
        }
        Ok(())
    }
}

fn print_json(lineage: &Lineage, versions: &[Advice]) -> Result<()> {
    for version in versions {
        let mut entry = json!(version);
        entry["lineage"] = lineage.name().into();
        output::json(&entry)?;
    }
    Ok(())
}

fn print_table(lineage: &Lineage, versions: &[Advice]) -> Result<()> {
    let mut title = lineage.name();
    if lineage.key.is_reference {
        title += " [reference results]";
    }
    output::line(output::printable(&title))?;

    let rows = versions.iter().map(|version| {
        [
            lineage.column_label(version.column),
            version.safety.to_string(),
            version.passing.to_string(),
            version.untested.len().to_string(),
            text::list_at_most(&version.failing, MAX_FAILING_CASES_LISTED),
        ]
    });
    output::table(["version", "advice", "pass", "untested", "failing"], rows)?;
    Ok(output::line("")?)
}
